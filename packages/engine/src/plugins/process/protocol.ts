// What the engine and a plugin's process say to each other. Each message is one line of JSON.
import type { Diagnostic, FullContext } from "@cuecard/core";
import type { PluginEntry, PluginOrigin } from "../../config/compiled-config.ts";
import type { Path } from "../../config/issues.ts";
import type { ContextHook } from "../load-plugin.ts";

/** The argument that makes cuecard's hook file serve a plugin. */
export const PLUGIN_PROCESS_FLAG = "--plugin-process";

// Neither is a standard stream, so nothing that a plugin prints or reads can get mixed in.
/** Carries the engine's requests. The plugin's process reads it in its event loop. */
export const REQUEST_DESCRIPTOR = 3;
/** Carries the process's messages, and the answers to its questions, for which it blocks. */
export const MESSAGE_DESCRIPTOR = 4;

/** The part of a hook's context that is plain data. */
export type ContextData = Omit<
  FullContext<unknown>,
  "options" | "state" | "holds" | "cli" | "hasTools" | "ownPaths" | "readOtherWorktrees" | "report"
>;

export type Request =
  | { kind: "import"; origin: PluginOrigin }
  | { kind: "inspect"; options: unknown }
  | { kind: "configure"; entry: Pick<PluginEntry, "options" | "revalidate"> }
  | { kind: "hook"; hook: ContextHook; data: ContextData }
  | { kind: "commands" }
  | { kind: "schema" }
  | { kind: "files" };

export type SlotAddress = { scope: "context" | "conversation" | "worktree" } | { record: string };

/** What a plugin needs from the engine in the middle of a request. */
export type Question =
  | { kind: "slot"; address: SlotAddress }
  | { kind: "holds"; blockId: string }
  | { kind: "report"; diagnostic: Diagnostic }
  | { kind: "locate"; path: Path }
  | { kind: "records" | "cli" | "clone" | "hasTools" | "ownPaths" | "readOtherWorktrees" };

export interface HookResult {
  value: unknown;
  changes: { address: SlotAddress; value: unknown }[];
}

/** The outcome of a request or of a question. */
export interface Outcome {
  value?: unknown;
  error?: { message: string; diagnostic?: Diagnostic };
}

export type Message =
  | { kind: "outcome"; outcome: Outcome }
  | { kind: "question"; question: Question }
  /** An error that nothing caught. The process goes on. */
  | { kind: "fault"; cause: string }
  /** Why the process is about to end itself. */
  | { kind: "ending"; cause: string };
