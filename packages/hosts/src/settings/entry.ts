import { shellQuote } from "@cuecard/core";
import type { InstallOptions } from "../installer.ts";

/** Ends every entry, and is how one is known. */
export const ENTRY_MARK = "# cuecard";

export const LAUNCHER_FILE = "hook";

/**
 * The shell command that a host runs: the same bytes on every machine. It runs the clone's launcher, else
 * `cuecard-hook` from PATH, and always exits with 0, since hosts read other codes as a refusal.
 * `argument` is the host's id. Its variables have long names because Gemini CLI fills in any that the environment has.
 */
export function entryScript(argument: string, { runtime }: InstallOptions): string {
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

/** The command that starts the MCP server, found as the hook is. */
export function mcpServer(options: InstallOptions): { command: string; args: string[] } {
  return { command: "sh", args: ["-c", entryScript("--mcp", options)] };
}
