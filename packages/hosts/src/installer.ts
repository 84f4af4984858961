import type { Diagnostic, Environment } from "@cuecard/core";

/** Tools beyond a host's own whose calls need hooks. */
export interface OtherTools {
  /** Tools of any MCP server, by their names there. */
  mcp: string[];
  /** Tools that the config names, with or without their server. */
  named: string[];
}

/** How the hosts are to reach cuecard. */
export interface InstallOptions {
  /** A file made by `cuecard build`, relative to the worktree's root, to run in place of the installed cuecard. */
  runtime?: string | undefined;
  /** Also registers cuecard's MCP server. */
  mcp?: boolean | undefined;
  otherTools?: OtherTools | undefined;
  /** Makes the entry for the user's own settings, which runs in every repository and so trusts none. */
  global?: boolean | undefined;
}

/** cuecard's part in one file. Both directions change nothing when done already. */
export interface Patch {
  /** Relative to the root, or absolute for a file of the user's. */
  file: string;
  /** The file is kept out of git, so other clones and worktrees do without it. */
  isPersonal?: boolean;
  /** `text` is empty where there is no file. */
  add(text: string, options: InstallOptions): string;
  /** Empty where nothing is left of the file. */
  remove(text: string): string;
}

export interface CrashAnswer {
  /** Patterns for `grep -E`. A payload that matches them all is a call that may write. */
  writePatterns: string[];
  /** The answer to such a call. */
  toWrite: object;
  /** The answer to any other event. */
  toOthers: object;
}

/** cuecard's part in the settings that a host reads for all of a user's projects. */
export interface UserInstaller {
  /** Where the host keeps those settings. That it exists shows that the user has the host. */
  directory: string;
  /** Their `add` is given `global: true`. */
  patches: Patch[];
  /** The distinct shell commands of the entries that are installed. */
  entries(): string[];
  /** What keeps the host from running them, apart from trust. */
  obstacles?(): Diagnostic[];
  /** What the user must do before the host runs them. */
  trustStep?: string;
  /** Whether that has been done; undefined where it cannot be told. */
  isTrusted?(): boolean | undefined;
}

/** Puts cuecard's entries into a host's settings, finds them there, and takes them out. */
export interface Installer {
  /** The files and folders that show that a project uses this host. */
  signs: string[];
  patches: Patch[];
  /** The distinct shell commands of the entries that are installed. */
  entries(root: string): string[];
  /** The shell command of an entry. */
  entryFor(options: InstallOptions): string;
  /** The command for Windows, where the host's settings hold one beside that. */
  windowsEntryFor?(options: InstallOptions): string;
  /** The commands that earlier releases wrote in place of `entryFor`'s, which `doctor` and `init` still know. */
  earlierEntriesFor?(options: InstallOptions): string[];
  /** What keeps the host from running entries that are installed, apart from trust. */
  obstacles?(root: string, env: Environment): Diagnostic[];
  /** What the user must do before the host runs hooks. cuecard never does it for them. */
  trustStep?: string;
  /** Whether that has been done; undefined where it cannot be told. */
  isTrusted?(root: string, env: Environment): boolean | undefined;
  /** The variables that the host gives its hooks, which `doctor` sets when it tries an entry. */
  probeEnvironment?(root: string): Record<string, string>;
  /** What the launcher answers by itself when cuecard has crashed or cannot start. */
  crashAnswer?(reason: string): CrashAnswer;
  /** For `init --global`. A host without it is installed only in projects. */
  forUser?(env: Environment, options?: InstallOptions): UserInstaller;
}
