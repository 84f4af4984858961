import { statfsSync } from "node:fs";
import { dirname } from "node:path";
import { isProcessRunning } from "@cuecard/files";
import { HOSTS } from "@cuecard/hosts";
import { type Answer, type Installation, Runtime } from "@cuecard/runtime";
import { type HookArguments, parseHookArguments } from "./hook-arguments.ts";
import { type Input, readInput, stdinSource } from "./read-input.ts";
import { recoverAnswer } from "./resident/recover.ts";
import { withShield } from "./shield.ts";
import { writeAnswer, writeOutput } from "./write-output.ts";

const LOW_SPACE_BYTES = 1024 * 1024;

/**
 * `cuecard-hook HOST`: answers the one event on stdin. Its caller then exits with 0, because hosts read other codes as
 * a refusal.
 */
export async function runHook(installation: Installation, argv: string[]): Promise<void> {
  const given = parseHookArguments(argv);
  // The stubs of the hosts that load cuecard into their own process ask this way where it is.
  if (given.host === "--module") return writeOutput(given.replyDescriptor, installation.hookFile);

  const runtime = new Runtime(withShield(installation), undefined, given.scope);
  const recovered = given.slot === undefined ? undefined : await recoverAnswer(runtime, given.slot, given.hasTimedOut);
  const answer = recovered ?? (await answerInput(runtime, given));
  if (answer.output) writeAnswer(given.replyDescriptor, answer.output);
  if (answer.project?.isEnabled) await prepareNextEvents(installation, given, answer.project);
  await runtime.close();
}

async function answerInput(runtime: Runtime, given: HookArguments): Promise<Answer> {
  const { payload, problem } = given.host === "" ? { payload: undefined } : await readStdin(given);
  // `performance.timeOrigin` says the same, but its first use loads several of Node's own modules.
  const startedAt = Date.now() - process.uptime() * 1000;
  const route = await runtime.route({
    host: given.host,
    payload,
    cwd: currentDirectory(),
    env: process.env,
    startedAt,
  });
  if (route) return runtime.answer(route, { problem });
  console.error(`Usage: cuecard-hook HOST, with an event on stdin. HOST is an id such as ${HOSTS[0]?.id}.`);
  return { output: undefined };
}

async function readStdin({ copierPid, pointer }: HookArguments): Promise<Input> {
  const input = await readInput(stdinSource(() => copierPid !== undefined && isProcessRunning(copierPid)));
  const isCutShort = input.problem === "not-json" && copierPid !== undefined && pointer !== undefined;
  return isCutShort && isFull(dirname(pointer)) ? { ...input, problem: "no-space" } : input;
}

function isFull(directory: string): boolean {
  const { bavail, bsize } = statfsSync(directory);
  return bavail * bsize < LOW_SPACE_BYTES;
}

function currentDirectory(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? "/"; // The agent has deleted the directory.
  }
}

/** Brings the launcher up to date, or starts the resident. Both only make later events faster, so neither may fail. */
async function prepareNextEvents(
  installation: Installation,
  given: HookArguments,
  { root, wantsResident }: NonNullable<Answer["project"]>,
): Promise<void> {
  try {
    if (given.hasOldLauncher) {
      const { renewLauncher } = await import("./launcher.ts");
      await renewLauncher(root, installation.hookFile, given.scope, process.env);
    } else if (wantsResident && given.pointer !== undefined) {
      const { startResident } = await import("./resident/start.ts");
      const { pointer, node, scope } = given;
      await startResident({ pointer, root, node, scope, hookFile: installation.hookFile });
    }
  } catch {
    // The next event is answered as this one was.
  }
}
