import { shellQuote } from "@cuecard/core";
import type { InstallOptions } from "../installer.ts";

/** Ends every entry, and is how one is known. */
export const ENTRY_MARK = "# cuecard";

export const LAUNCHER_FILE = "hook";

/** On Windows these lie beside the launcher: the same for cmd, and for PowerShell the paths of Node and the hook. */
export const CMD_LAUNCHER_FILE = "hook.cmd";
export const PATHS_FILE = "hook.paths";

/**
 * Holds the global entries' launcher, below the home directory. It does not follow XDG_STATE_HOME, since hosts do not
 * pass that variable to everything that they start.
 */
export const GLOBAL_DIRECTORY = ".local/state/cuecard";

/**
 * The POSIX shell command that a host runs: the same bytes on every machine. It runs the clone's launcher, else
 * `cuecard-hook` from PATH, and always exits with 0, since hosts read other codes as a refusal.
 * `argument` is the host's id. Its variables have long names because Gemini CLI fills in any that the environment has.
 */
export function entryScript(argument: string, { runtime, global }: InstallOptions): string {
  if (global) return globalEntryScript(argument);
  if (runtime !== undefined) {
    return [
      "cuecard_root=.",
      "[ -e .git ] || cuecard_root=$(git rev-parse --show-toplevel 2>/dev/null || echo .)",
      `cuecard_file="$cuecard_root"/${shellQuote(runtime)}`,
      `[ -r "$cuecard_file" ] && command -v node >/dev/null && node "$cuecard_file" ${argument}`,
      "exit 0",
    ].join("; ");
  }
  const launcher = `"$cuecard_git/cuecard/${LAUNCHER_FILE}"`;
  return [
    `set -- ${argument}`,
    "cuecard_git=.git",
    "[ -d .git ] || cuecard_git=$(git rev-parse --git-common-dir 2>/dev/null || echo .cuecard)",
    `[ -r ${launcher} ] && . ${launcher}`,
    `command -v cuecard-hook >/dev/null && cuecard-hook "$@"`,
    "exit 0",
  ].join("; ");
}

/** It runs in strangers' repositories, so it reads one absolute path and looks for nothing on PATH. */
function globalEntryScript(argument: string): string {
  return [
    `set -- ${argument}`,
    `cuecard_launcher=~/${GLOBAL_DIRECTORY}/${LAUNCHER_FILE}`,
    'case $cuecard_launcher in /*) [ -r "$cuecard_launcher" ] && . "$cuecard_launcher" ;; esac',
    "exit 0",
  ].join("; ");
}
