import type { Effect } from "./action.ts";
import type { FullProjectContext, ProjectContext, Records, Slot } from "./context.ts";
import type { Diagnostic } from "./diagnostic.ts";
import type { MaybePromise } from "./json.ts";

/** A positional argument, or a `--flag`. Its value is found in the input under `name`. */
export interface Argument {
  /** In camelCase. A flag is spelled in kebab-case on the command line. */
  name: string;
  description: string;
  /** The default is `string`. A `boolean` is always a flag; a `number` is a whole number from 1 up. */
  type?: "string" | "number" | "boolean";
  /** Given as `--name VALUE` and not by position. */
  flag?: boolean;
  required?: boolean;
  /** Takes any number of values, as an array of strings. */
  many?: boolean;
  choices?: string[];
  /** What help calls its value, such as `FILE`. The default is its name in capitals. */
  placeholder?: string;
}

export type CommandInput = Record<string, string | number | boolean | string[] | undefined>;

/** An agent in a conversation. */
export interface AgentIdentity {
  conversation: string;
  /** `MAIN_AGENT`, or a subagent's id. */
  agent: string;
  /** The host's id. */
  host: string;
}

/** The least that a command is given. A program may build one by hand, so it never gains a required member. */
export interface CommandContext<Options> extends ProjectContext<Options> {
  /** Who runs it. Under `tool`, stdout and stdin belong to a protocol or a host. */
  caller: "cli" | "tool";
  /** Whether the caller asked for JSON. */
  json: boolean;
  /** The agent that runs the command, by shell or as a tool, as its hook saw it. Left out when the user runs it. */
  invokedBy?: AgentIdentity;
  /** Runs `change` on the plugin's worktree state under a lock, and commits what it set. */
  transact<T>(change: (worktree: Slot) => T): Promise<T>;
  /** Deletes the plugin's `once` blocks that still wait for the main agent of a conversation, or of every one. */
  dropUnsentBlocks?(conversation?: string): Promise<void>;
  /** Runs another plugin's command. Gives undefined if no plugin that is on has it, or if only the user may run it. */
  runCommand?(path: string[], input?: CommandInput): Promise<CommandResult | undefined>;
  /** Shows one line of progress on a terminal, in place of the last. Elsewhere it does nothing. */
  progress(text: string): void;
  /** Puts a yes-or-no question to the user. Left out where nobody can answer; rejects when cancelled. */
  confirm?(question: string): Promise<boolean>;
  /** Adds a diagnostic to cuecard's log. */
  log(diagnostic: Diagnostic): void;
}

/** All that cuecard gives a command. Only cuecard builds one, so it may gain members. */
export interface FullCommandContext<Options> extends CommandContext<Options>, FullProjectContext<Options> {
  /** Like `transact`, for the plugin's records together with its worktree state. */
  transactRecords<T>(change: (records: Records, worktree: Slot) => T): Promise<T>;
  /** Like `transact`, for the state that all the clone's worktrees share. An agent's sandbox may forbid changing it. */
  transactClone<T>(change: (clone: Slot) => T): Promise<T>;
}

export interface CommandResult {
  /** The keys of the `--json` document; `status` is added to them. */
  data?: object;
  /** What a person, or a model that called the tool, reads. */
  text?: string;
  status?: Diagnostic[];
  /** The default is 1 when `status` holds an error, else 0. */
  exitCode?: number;
  /** The whole `--json` document, for a command that follows a contract of its own. */
  document?: unknown;
}

/** Data that the CLI and the agent tools both serve. To fail, throw a `DiagnosticError`. */
export interface Command<Options = unknown> {
  /** The words after `cuecard`, such as `["todo", "add"]`. */
  path: string[];
  /** One sentence, for help and for the tool's description. */
  description: string;
  arguments?: Argument[];
  /** Pairs of a caption and a whole command line. */
  examples?: [caption: string, commandLine: string][];
  /** `tool` is also served to agents, `cli` is not, and an agent that runs a `user` command is stopped. */
  access: "tool" | "cli" | "user";
  /**
   * What it does to the project's files and to git, which plan mode goes by. cuecard's own state does not count, so
   * adding a task is `none`. The default is `unknown`.
   */
  effect?: Effect;
  /** For a `passthrough` command: the effect when one of these words comes next, in place of `effect`. */
  subcommandEffects?: Record<string, Effect>;
  /** The tool's name. The default is the path joined by underscores. */
  toolName?: string;
  /** The keys that `--json` prints beside `status` on failure. */
  empty?: object;
  /** Takes every later word unparsed, `--json` and `--help` too, as the input's `argv`. */
  passthrough?: boolean;
  run(input: CommandInput, context: CommandContext<Options>): MaybePromise<CommandResult>;
}

/** A command that uses all that cuecard gives it. */
export interface FullCommand<Options = unknown> extends Command<Options> {
  run(input: CommandInput, context: FullCommandContext<Options>): MaybePromise<CommandResult>;
}
