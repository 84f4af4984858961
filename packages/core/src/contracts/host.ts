import type { EventKind } from "./event.ts";

/** Where text can enter a context: in the reply to an event, or just before a request to the model. */
export type ContextPoint = Exclude<EventKind, "stop"> | "request";

/** The most text that one delivery may hold. */
export interface Cap {
  size: number;
  unit: "utf16" | "bytes";
}

/** What a host can do. Plugins ask for a capability here and never test the `id`. */
export interface Host {
  id: string;
  title: string;
  contextPoints: ContextPoint[];
  cap?: Cap;
  /** Whether it can put a question to the user. Where it cannot, `ask` becomes a refusal. */
  ask: boolean;
  /** Whether a stop can be refused. */
  stop: boolean;
  /** Whether it can show the user a message. */
  userMessages: boolean;
  /** What a subagent's context begins with. `indistinct` ones cannot be told from each other. */
  subagents: "empty" | "inherited" | "indistinct" | "none";
  /** Whether its events report the size of the window. */
  reportsWindow: boolean;
  /** The window in tokens, where it is fixed and not reported. */
  window?: number;
  /** Whether it has a plan mode of its own. */
  planMode: boolean;
  /** The name of its own todo tool, where it may offer one. */
  todoTool?: string;
  /** How to run a command in the background, in the host's terms. Left out where it cannot. */
  background?: string;
  /** The rule files that it loads by itself. */
  loadsRules: RuleSource[];
  /** The project files that hold its hooks, relative to the root. */
  hookFiles: string[];
  /** Whether it runs a project's hooks when started in a subdirectory. */
  subdirectories: boolean;
  /** The program and arguments that start it on a prompt; the prompt is appended. */
  launch?: string[];
}

/**
 * `claude-rules` is `.claude/rules`. `agents-md-above` is each AGENTS.md from the root down to where the host was
 * started; `agents-md-below` is those of the subdirectories that the agent reads in. `claude-md` is CLAUDE.md, which
 * the host loads in place of any AGENTS.md where one lies at or above where it was started.
 */
export type RuleSource = "claude-rules" | "claude-md" | "agents-md-above" | "agents-md-below";
