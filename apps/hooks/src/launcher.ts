import { join } from "node:path";
import { type Environment, hashText, shellQuote } from "@cuecard/core";
import { readTextFile, writeFileAtomic } from "@cuecard/files";
import { HOST_DEFINITIONS, type HostDefinition } from "@cuecard/hosts";
import { LAUNCHER_FILE } from "@cuecard/hosts/install";
import { globalLauncherPath, launcherDirectory, type Scope, TRUSTED_ONLY_OPTION } from "@cuecard/runtime";
import { LAUNCHER_VERSION } from "./hook-arguments.ts";
import { ANSWER_LIMIT_SECONDS, RUN_DIRECTORY_NAME, SLOTS } from "./resident/layout.ts";
import { listWindowsLaunchers, renderWindowsLaunchers } from "./windows-launchers.ts";

export { countResidents, findResidentObstacle } from "./resident/health.ts";

const CRASH_REASON =
  "cuecard has crashed, or Node or one of its files is missing, so its guards cannot check writes. " +
  "The user can install it again and run: cuecard init";

export const launcherPath = (root: string): string => join(launcherDirectory(root), LAUNCHER_FILE);

/** Tells one clone's residents from another's, and from those that an older launcher speaks to. */
export const cloneKey = (path: string): string => hashText(`${LAUNCHER_VERSION} ${path}`);

/** The launcher at `path` and the files that belong with it, whether or not this system has them. */
export const listLauncherFiles = (path: string): string[] => [path, ...listWindowsLaunchers(path)];

/** The text of each file that the entries need on this system, by its path. `path` is the launcher's. */
export async function renderLauncherFiles(
  path: string,
  hookFile: string,
  { definitions, scope, env }: { definitions: readonly HostDefinition[]; scope: Scope; env: Environment },
): Promise<Record<string, string>> {
  const text =
    scope === "global" ? renderGlobalLauncher(hookFile, definitions, env) : renderLauncher(path, hookFile, definitions);
  return { [path]: await text, ...(isWindows() && renderWindowsLaunchers(path, hookFile, scope, env)) };
}

/** Replaces a launcher that an earlier version wrote for this copy of cuecard. */
export async function renewLauncher(root: string, hookFile: string, scope: Scope, env: Environment): Promise<void> {
  const path = scope === "global" ? globalLauncherPath(env) : launcherPath(root);
  const text = readTextFile(path) ?? "";
  if (![shellQuote(hookFile), quotePath(hookFile)].some((word) => text.includes(`cuecard_file=${word}\n`))) return;
  const files = await renderLauncherFiles(path, hookFile, { definitions: HOST_DEFINITIONS, scope, env });
  for (const [file, content] of Object.entries(files)) writeFileAtomic(file, content);
}

const isWindows = (): boolean => process.platform === "win32";

/** On Windows the launcher runs in Git Bash, which takes only a slash for the end of a directory. */
const quotePath = (path: string): string => shellQuote(isWindows() ? path.replaceAll("\\", "/") : path);

/** One branch of a shell `case` for each host, which sets what the launcher says by itself after a crash. */
async function renderCrashCases(definitions: readonly HostDefinition[]): Promise<string> {
  const cases: string[] = [];
  for (const definition of definitions) {
    const answer = (await definition.installer()).crashAnswer?.(CRASH_REASON);
    if (!answer) continue;
    const isWrite = answer.writePatterns.map((pattern) => `cuecard_input_has ${shellQuote(pattern)}`).join(" && ");
    cases.push(`    ${definition.capabilities.id})
      cuecard_answer=${shellQuote(JSON.stringify(answer.toOthers))}
      ${isWrite} &&
        cuecard_answer=${shellQuote(JSON.stringify(answer.toWrite))} ;;`);
  }
  return cases.join("\n");
}

/**
 * The launcher, which a host's entry reads into its own POSIX shell. It gives the event to the resident if there is
 * one, and otherwise to a one-shot process. `resident/layout.ts` describes the files that it uses.
 */
export async function renderLauncher(
  path: string,
  hookFile: string,
  definitions: readonly HostDefinition[],
): Promise<string> {
  return `# Written by cuecard init, so that this clone's hooks run the copy of cuecard that ran it.
cuecard_file=${quotePath(hookFile)}
cuecard_node=${quotePath(process.execPath)}
[ -x "$cuecard_node" ] || cuecard_node=$(command -v node)

# Once this copy is uninstalled, the entry goes on to look for another.
[ -d "\${cuecard_file%/*}" ] || return 0
[ -r "$cuecard_file" ] || ! command -v cuecard-hook >/dev/null || return 0
case $1 in --*)
  [ -r "$cuecard_file" ] && [ -n "$cuecard_node" ] && exec "$cuecard_node" "$cuecard_file" "$@"
  return 0
esac

${await renderAnswering(path, definitions, "")}`;
}

/** The launcher of the entries in the user's own settings. It does nothing outside a repository. */
async function renderGlobalLauncher(
  hookFile: string,
  definitions: readonly HostDefinition[],
  env: Environment,
): Promise<string> {
  return `# Written by cuecard init --global, so that your hooks run the copy of cuecard that ran it.
cuecard_file=${quotePath(hookFile)}
cuecard_node=${quotePath(process.execPath)}
[ -x "$cuecard_node" ] || cuecard_node=$(command -v node)
[ -d "\${cuecard_file%/*}" ] || return 0

# A host that is started from a desktop lacks the shell's variables, and Codex keeps them from its MCP servers.
cuecard_config=${shellQuote(env.XDG_CONFIG_HOME ?? "")}
if [ -z "$XDG_CONFIG_HOME" ] && [ -n "$cuecard_config" ] && [ -d "$cuecard_config/cuecard" ]; then
  export XDG_CONFIG_HOME="$cuecard_config"
fi
[ "$1" != --mcp ] || exec "$cuecard_node" "$cuecard_file" --mcp ${TRUSTED_ONLY_OPTION}

cd -P . 2>/dev/null
cuecard_place=$PWD
until [ -e "$cuecard_place/.git" ]; do
  case $cuecard_place in */*) cuecard_place=\${cuecard_place%/*} ;; *) return 0 ;; esac
done
[ "$1" != --module ] || exec "$cuecard_node" "$cuecard_file" --module

${await renderAnswering(globalLauncherPath(env), definitions, " --global")}`;
}

/** The part of a launcher that answers an event. `flags` are passed on to a one-shot process. */
async function renderAnswering(path: string, definitions: readonly HostDefinition[], flags: string): Promise<string> {
  const common = `cuecard_host=$1
cuecard_input=

cuecard_input_has() { printf '%s\\n' "$cuecard_input" | grep -Eq "$1"; }

# Guards fail closed, so a call that may write is stopped.
cuecard_crashed() {
  cuecard_input=$(cat <&6)
  case $cuecard_host in
${await renderCrashCases(definitions)}
  esac
}
`;
  return `${common}\n${isWindows() ? renderAnsweringInGitBash(flags) : renderAnsweringWithResident(path, flags)}`;
}

/** Git Bash passes Node no fourth descriptor, and shares neither named pipes nor process ids with it. */
function renderAnsweringInGitBash(flags: string): string {
  return `{
  cuecard_answer=$("$cuecard_node" "$cuecard_file" "$cuecard_host"${flags}) || [ -n "$cuecard_answer" ] || cuecard_crashed
  [ -z "$cuecard_answer" ] || printf '%s\\n' "$cuecard_answer"
} 6<&0 2>/dev/null
exit 0
`;
}

function renderAnsweringWithResident(path: string, flags: string): string {
  return `cuecard_run=\${XDG_RUNTIME_DIR:-\${TMPDIR:-/tmp}}/${RUN_DIRECTORY_NAME}
cuecard_pointer=$cuecard_run/$PPID.$1.${cloneKey(path)}
cuecard_slot= cuecard_copier= cuecard_late= cuecard_started=

cuecard_one_shot() {
  cuecard_answer=$("$cuecard_node" "$cuecard_file" "$cuecard_host" --reply-to-3 --launcher=${LAUNCHER_VERSION}${flags} \\
    --node="$cuecard_node" --pointer="$cuecard_pointer" --copier="$cuecard_copier" --slot="$cuecard_slot" \\
    $cuecard_late 3>&1 >/dev/null) || [ -n "$cuecard_answer" ] || cuecard_crashed
  [ -z "$cuecard_answer" ] || printf '%s\\n' "$cuecard_answer"
}

# Creating a file under set -C fails if it exists, so only one hook gets each slot.
cuecard_claim_slot() {
  read -r cuecard_name <"$cuecard_pointer" || return 1
  cuecard_resident=$cuecard_run/$cuecard_name
  set -C
  for cuecard_number in ${SLOTS.join(" ")}; do
    { printf '%s\\0' $$ "$PWD" "$cuecard_node" "$cuecard_file"; export -p; } \\
      >"$cuecard_resident/$cuecard_number.request" || continue
    cuecard_slot=$cuecard_resident/$cuecard_number
    break
  done
  set +C
  [ -n "$cuecard_slot" ]
}

# A shell cannot read with a time limit. So it waits for a timer, which the reader of the reply ends early.
cuecard_ask_resident() {
  sleep ${ANSWER_LIMIT_SECONDS} </dev/null >/dev/null &
  cuecard_timer=$!
  {
    cuecard_reply=
    echo "$cuecard_number $$" 1<>"$cuecard_resident/requests" && read -r cuecard_reply <&5
    kill -9 $cuecard_timer
    case $cuecard_reply in "answer $$") exit 10 ;; "silence $$") exit 11 ;; *) exit 12 ;; esac
  } >/dev/null &
  cuecard_reader=$!
  if wait $cuecard_timer; then
    kill -9 $cuecard_reader
    cuecard_late=--timed-out
    return 1
  fi
  wait $cuecard_reader
  case $? in 10) cat "$cuecard_slot.answer" ;; 11) ;; *) return 1 ;; esac
}

# The event is copied in the background, since a host may never close its pipe. Whoever answers reads the copy.
cuecard_answer_copy() {
  cuecard_started=yes
  cat <&7 >&8 &
  cuecard_copier=$!
  # Opened for writing too for a moment, the pipe opens at once, and reads as ended if the resident is dead.
  [ -n "$cuecard_slot" ] && { cuecard_ask_resident; } 4<>"$cuecard_slot.reply" 5<"$cuecard_slot.reply" 4>&- ||
    { rm -f "$cuecard_copy"; cuecard_one_shot <&9; }
  kill -9 $cuecard_copier
}

{
  [ -d "$cuecard_run" ] || mkdir -m 700 "$cuecard_run"
  if [ -O "$cuecard_run" ] && [ ! -L "$cuecard_run" ] && command -v cat >/dev/null; then
    cuecard_copy=$cuecard_run/$$.input
    cuecard_claim_slot && cuecard_copy=$cuecard_slot.input
    { cuecard_answer_copy; } 7<&0 8>"$cuecard_copy" 9<"$cuecard_copy" 6<"$cuecard_copy"
  fi
  # With no directory of the user's own there is no copy and no resident.
  [ -n "$cuecard_started" ] || { cuecard_pointer= cuecard_slot=; cuecard_one_shot 6</dev/null; }
} 2>/dev/null
exit 0
`;
}
