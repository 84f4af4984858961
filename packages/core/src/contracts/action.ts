import type { Block } from "./block.ts";

/** `none` only looks, `changes` is known to change something, `unknown` cannot be told. */
export type Effect = "none" | "changes" | "unknown";

/** One program that a shell command runs, with wrappers such as `sudo` and `env` taken off. */
export interface Program {
  /** The program and its arguments. A word that cannot be expanded keeps its source text. */
  argv: string[];
  /** Of the program itself; a redirection shows only in the action's `writes` and `effect`. */
  effect: Effect;
  /** Where the program is cuecard: the words of its command. `effect` is then the one that the command declares. */
  invokes?: string[];
  /** The absolute directory that it works in, after an option such as `git -C`. Left out where it is not known. */
  cwd?: string;
  /** The words of `argv` that could not be expanded. */
  unexpanded?: string[];
  /** The absolute files and whole directories that it deletes. For git, those that it is given. */
  deletes?: string[];
  /** What else it may delete: absolute paths in which `*` stands for a part that is not known, slashes included. */
  mayDelete?: string[];
  /** The absolute files and whole directories that it moves elsewhere, or to the trash. */
  moves?: string[];
}

/** A search that prints the matching lines of the files under a directory, as `grep -r` does. */
export interface ContentSearch {
  /** Absolute. */
  directory: string;
  /** The source of a JavaScript regular expression, made from the agent's. Left out where any line may be printed. */
  pattern?: string;
  ignoresCase: boolean;
  /** Globs for the names of the files that are searched. With none, all are. */
  include: string[];
  /** Globs for the files and directories that are left out. */
  exclude: string[];
  skipsHidden: boolean;
  /** Whether the files that git ignores are left out. */
  skipsIgnored: boolean;
}

/** Places where a command may change files that are not listed one by one. */
export interface UnlistedWrites {
  /** Files, and directories with all that is under them. */
  paths: string[];
  /** Patterns in gitignore's syntax for the names of the files. Without them it may be any file. */
  names?: string[];
}

/**
 * What a tool call does, the same on every host and for tool and shell alike.
 * Plugins see paths with forward slashes: relative to the root where they lie inside it (the root is "."),
 * else absolute. A path that goes through a symlink is listed both as spelled and as resolved.
 */
export interface Action {
  /** Named files whose content is read. */
  reads: string[];
  /** Paths that are created, changed, moved or deleted. */
  writes: string[];
  /** Directories searched or listed: never a read. */
  searches: string[];
  /** The shell command, as the model wrote it. */
  command?: string;
  /** The shell that runs `command`. The default is bash. */
  dialect?: "bash" | "powershell";
  effect: Effect;
  /** The `writes` that are removed or moved away. */
  deletes?: string[];
  /** The `writes` that are directories written as a whole. `writes` lists their files only up to a limit. */
  trees?: string[];
  /** What may be changed besides `writes`: under a formatter's directory, or past the limit of a search. */
  unlistedWrites?: UnlistedWrites[];
  /** Paths named by the parts of a command that could not be understood. */
  mentions?: string[];
  /** The programs that the command runs. */
  programs?: Program[];
  /** The `argv` of each program that only runs another, such as `sudo`, `npx` or `sh -c`. */
  wrappers?: string[][];
  /** The files whose content the command prints, as against only loading it. Left out, it is the same as `reads`. */
  shows?: string[];
  /** The searches whose lines the command prints. */
  contentSearches?: ContentSearch[];
  /** The `writes` that are edited by hand, and not by a generator. Left out, it is all but the `deletes`. */
  edits?: string[];
  /** The cuecard commands that the call runs, by shell or as a tool, such as `["todo", "done", "3"]`. */
  invokes?: string[][];
}

/** A guard's refusal. With no verdict the host's own permissions decide; of several, `deny` wins. */
export interface Verdict {
  decision: "ask" | "deny";
  reason: string;
  /** Delivered with the refusal, inside its reason where the host has no other way. */
  blocks?: Block[];
  /** A key: the refusal is made once a conversation for it, and is spent only when really sent. */
  once?: string;
  /** The paths that an `ask` is about, which `cuecard allow` can let through. The default is the action's writes. */
  paths?: string[];
}

/** A reason not to end the turn, raised once a conversation for each cause. */
export interface Objection {
  cause: string;
  reason: string;
  /** `warn` tells the user; `block` sends the agent back, where the host can. */
  level: "warn" | "block";
}
