import { shellQuote } from "@cuecard/core";
import type { InstallOptions } from "../installer.ts";

/** Ends every entry, and is how one is known. */
export const ENTRY_MARK = "# cuecard";

export const LAUNCHER_FILE = "hook";

/**
 * The shell command that a host runs: the same bytes on every machine. It runs the clone's launcher, else
 * `cuecard-hook` from PATH, and always exits with 0, since hosts read other codes as a refusal.
 * Its variables have long names because Gemini CLI fills in any that the environment has.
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

/** Each spares Node some work that a hook has no use for. */
const QUICK_START = "--preserve-symlinks-main --v8-pool-size=1 --no-warnings";

/**
 * Spares an eighth of Node's start, by keeping one hash seed, which is no risk to a process this short. But with any
 * V8 flag Node compiles its own lazy modules from source, so a hook that imports a plugin leaves a mark that ends it.
 */
const FIXED_SEED = "--no-rehash-snapshot";

/** The launcher, which an entry reads into its own shell. It returns to the entry if this copy is gone. */
export function launcherScript(node: string, hookFile: string): string {
  return `# Written by cuecard init, so that this clone's hooks run the copy of cuecard that ran it.
cuecard_file=${shellQuote(hookFile)}
cuecard_node=${shellQuote(node)}
[ -x "$cuecard_node" ] || cuecard_node=$(command -v node)
if [ -r "$cuecard_file" ] && [ -n "$cuecard_node" ]; then
  export CUECARD_CODE_CACHE="$cuecard_git/cuecard/cache"
  [ "$1" = --mcp ] && exec "$cuecard_node" "$cuecard_file" "$@"
  export CUECARD_IMPORT_MARK="$CUECARD_CODE_CACHE/imports-plugins"
  cuecard_seed=${FIXED_SEED}
  [ -e "$CUECARD_IMPORT_MARK" ] && cuecard_seed=
  "$cuecard_node" ${QUICK_START} $cuecard_seed "$cuecard_file" "$@" --reply-to-3 3>&1 >/dev/null 2>&1
  # This is how a Node that has dropped one of those flags ends.
  [ $? = 9 ] && "$cuecard_node" "$cuecard_file" "$@" --reply-to-3 3>&1 >/dev/null 2>&1
  exit 0
fi
`;
}
