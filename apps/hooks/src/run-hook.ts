import { type Diagnostic, type Host, isRecord, messageOf, oneLine } from "@cuecard/core";
import { appendLog, entryOf, exchange, type Project } from "@cuecard/engine/internal";
import { HOSTS } from "@cuecard/hosts";
import { HOOK_ADAPTERS, type HookAdapter } from "@cuecard/hosts/internal";
import { findProjectRoot } from "./find-project.ts";
import type { Installation } from "./installation.ts";
import { noteSeen } from "./last-seen.ts";
import { openInstalled } from "./open-project.ts";
import { INPUT_LIMIT_BYTES, type Input, readInput, writeOutput } from "./standard-streams.ts";

const INPUT_PROBLEMS = {
  empty: "was empty",
  "not-json": "was not JSON",
  "never-closed": "was neither completed nor closed",
  "too-large": `was over the limit of ${INPUT_LIMIT_BYTES / 2 ** 20} MB`,
  unknown: "was not an event that cuecard handles",
};

/**
 * `cuecard-hook HOST`: answers one event, from stdin unless it is `given`. It never throws, and its caller exits with
 * 0, because hosts read other codes as a refusal. Gives a name for the kind of answer, or undefined where cuecard is
 * off and nothing may be written.
 */
export async function runHook(
  installation: Installation,
  [word = ""]: string[],
  given?: Input,
): Promise<string | undefined> {
  // The stubs of the hosts that load cuecard into their own process ask this way where it is.
  if (word === "--module") return void writeOutput(installation.hookFile);
  const host = HOSTS.find(({ id }) => id === word);
  const adapter = host && (await HOOK_ADAPTERS[word]?.());
  if (!host || !adapter) {
    console.error(`Usage: cuecard-hook ${Object.keys(HOOK_ADAPTERS).join("|")}, with an event on stdin.`);
    return undefined;
  }
  const input = given ?? readInput();
  const payload = "payload" in input && isRecord(input.payload) ? input.payload : {};
  if (payload.cuecard_probe === true) return void writeOutput(JSON.stringify({ cuecard: installation.hookFile }));

  let project: Project | undefined;
  try {
    const cwd = typeof payload.cwd === "string" ? payload.cwd : undefined;
    const root = findProjectRoot(adapter.startedIn(payload) ?? currentDirectory(cwd), cwd);
    project = root === undefined ? undefined : openForHook(installation, root, host);
    return project && (await answer(project, adapter, input, payload));
  } catch (error) {
    const message = `The hook failed: ${oneLine(messageOf(error), 300)}`;
    appendLog(project?.stateDirectory, [
      { ...entryOf({ severity: "error", code: "hook_failed", message }), host: word },
    ]);
    return undefined;
  }
}

function currentDirectory(otherwise: string | undefined): string {
  try {
    return process.cwd();
  } catch {
    return otherwise ?? "/"; // The agent has deleted the directory.
  }
}

function openForHook(installation: Installation, root: string, host: Host): Project {
  const importModule = async (url: string): Promise<unknown> => {
    if (!isShielded) (await import("./shield.ts")).shieldProcess();
    isShielded = true;
    return installation.importModule(url);
  };
  let isShielded = false;
  return openInstalled({ ...installation, importModule }, root, host, { isOneShot: true });
}

async function answer(
  project: Project,
  adapter: HookAdapter,
  input: Input,
  payload: Record<string, unknown>,
): Promise<string | undefined> {
  const call = adapter.understand(payload);
  const setup = await project.setup({ retry: call?.kind === "SessionStart" });
  if (!setup.enabled || !project.stateDirectory) return undefined;
  if (call) {
    noteSeen(project.stateDirectory, project.host.id);
    const output = await exchange<never, object | undefined>(project, setup, call.conversation, call.play);
    if (output) writeOutput(`${JSON.stringify(output)}\n`);
    return output ? Object.keys(Reflect.get(output, "hookSpecificOutput") ?? output).join() : "silence";
  }
  const problem = "problem" in input ? input.problem : "unknown";
  const message = `The hook's input ${INPUT_PROBLEMS[problem]}.`;
  const diagnostic: Diagnostic = { severity: "warning", code: "hook_input_invalid", message };
  appendLog(project.stateDirectory, [{ ...entryOf(diagnostic), host: project.host.id }]);
  if ("head" in input) {
    const name = /"hook_event_name"\s*:\s*"(\w+)"/.exec(input.head)?.[1];
    writeOutput(JSON.stringify(adapter.refuse(name, `${message} Do the work in smaller pieces.`)));
  }
  return undefined;
}
