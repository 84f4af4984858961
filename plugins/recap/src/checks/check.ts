export type CheckKind = "test" | "build" | "lint" | "types";

/** A test, build, lint or type-check that a command runs, however it was spelled. */
export interface Check {
  kind: CheckKind;
  /** `script` for a package's script, `task` for a target of make and its kin, or else the program's name. */
  runner: string;
  /** The script or subcommand, and the arguments that choose what is checked. */
  words: string[];
  /** Where it ran, relative to the root. */
  directory: string;
}

export interface FoundCheck {
  check: Check;
  /** Whether it is the command's last program, whose exit code is the command's. */
  isLast: boolean;
}

/** How a command that ran checks ended. */
export interface Outcome {
  command: string;
  checks: Check[];
  passed: boolean;
  /** The lines of its output that say what failed. */
  lines: string[];
}
