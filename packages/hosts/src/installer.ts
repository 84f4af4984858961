import type { Diagnostic } from "@cuecard/core";

/** How the hosts are to reach cuecard. */
export interface InstallOptions {
  /** A file made by `cuecard build`, relative to the worktree's root, to run in place of the installed cuecard. */
  runtime?: string | undefined;
  /** Also registers cuecard's MCP server. */
  mcp?: boolean | undefined;
}

/** cuecard's part in one file. Both directions change nothing when done already. */
export interface Patch {
  /** Relative to the root. */
  file: string;
  /** The file is kept out of git, so other clones and worktrees do without it. */
  isPersonal?: boolean;
  /** `text` is empty where there is no file. */
  add(text: string, options: InstallOptions): string;
  /** Empty where nothing is left of the file. */
  remove(text: string): string;
}

export interface Installer {
  /** The files and folders that show that a project uses this host. */
  signs: string[];
  patches: Patch[];
  /** The distinct shell commands of the entries that are installed. */
  entries(root: string): string[];
  /** The shell command of an entry. */
  entryFor(options: InstallOptions): string;
  /** What keeps the host from running entries that are installed, apart from trust. */
  obstacles?(root: string, home: string): Diagnostic[];
  /** What the user must do before the host runs hooks. cuecard never does it for them. */
  trustStep?: string;
  /** Whether that has been done; undefined where it cannot be told. */
  isTrusted?(root: string, home: string): boolean | undefined;
}
