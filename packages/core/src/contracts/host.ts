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
  /** The rule files that it loads by itself, in short. It is read only where `instructionLoaders` is left out. */
  loadsRules: RuleSource[];
  /** Which instruction files it loads by itself, and when. cuecard does not repeat their text. */
  instructionLoaders?: InstructionLoader[];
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

/**
 * When a host loads instruction files. At `start` it looks in each directory from the root down to where it was
 * started. On the others it looks in the directories from there down to a file: one that its own tool reads or writes,
 * that a prompt names as `@path`, or that a lone `cat`, `head`, `tail`, `sed`, `grep` or `nl` reads.
 */
export type InstructionTrigger = "start" | "read" | "write" | "mention" | "shell-read";

/** One way in which a host loads instruction files. */
export interface InstructionLoader {
  /** Paths or globs, relative to each directory that it looks in. */
  files: string[];
  on: InstructionTrigger[];
  /** Whether it takes only the first of `files` that a directory has. */
  firstOnly?: boolean;
  /** Whether it looks only where the host was started, and not in the directories above. */
  startDirectoryOnly?: boolean;
  /** Files that turn it off: in their own directory, and everywhere if one lies at or above where the host started. */
  unless?: string[];
  /** Whether a rule whose front matter names some files waits until one of them is touched. */
  scoped?: boolean;
  /** Whether `@path` in a file loads that file too. */
  imports?: boolean;
  /** What it does not follow out of the directory where the host was started. */
  confines?: ("links" | "imports")[];
  /**
   * A setting that adds to `files`: its dotted key, and the JSON files that may hold it, of which the first counts.
   * Each is relative to the root, or starts with `~/`.
   */
  setting?: { key: string; files: string[] };
}
