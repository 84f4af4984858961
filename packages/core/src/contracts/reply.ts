import type { Action } from "./action.ts";
import type { Diagnostic } from "./diagnostic.ts";
import type { Event } from "./event.ts";

/** An event as the engine takes it. */
export interface EventInput extends Omit<Event, "agent" | "action"> {
  /** The default is the main agent. */
  agent?: string;
  /** The directory that relative paths and commands start from. The default is the root. */
  cwd?: string;
  /** Paths may be relative or absolute. A `command` with no `effect` is analysed as a shell command. */
  action?: Partial<Action>;
  /** The call's input. For a tool whose effect is not known, the config's `tools` may say which argument is a path. */
  toolInput?: Record<string, unknown>;
}

/** A block as it was sent. */
export interface DeliveredBlock {
  /** The plugin's name, `config` or `inject`. */
  source: string;
  id: string;
  name: string;
  content: string;
  tokens: number;
  change: "new" | "changed" | "withdrawn";
  form: "whole" | "brief";
}

/** The engine's answer to an event. */
export interface Reply {
  /** The text to add to the model's context; empty when there is nothing to say. */
  context: string;
  blocks: DeliveredBlock[];
  /** On `before-tool`. `none` leaves the call to the host's own permissions. */
  decision: "none" | "ask" | "deny";
  /** Why the call is stopped, for the model; else empty. */
  reason: string;
  /** On `stop`: the reason to send the agent back with. */
  objection?: string;
  /** For the user, never for the model. The text of `diagnostics` is among them. */
  messages: string[];
  /** Faults not reported before in this conversation. */
  diagnostics: Diagnostic[];
}
