import { appendLog, toLogEntry } from "@cuecard/engine/internal";
import type { HookAdapter, HookRequest } from "@cuecard/hosts";
import type { Project } from "./open-project.ts";

export const INPUT_LIMIT_BYTES: number = 64 * 1024 * 1024;

const PROBLEMS = {
  empty: "was empty",
  "not-json": "was not JSON",
  "never-closed": "was neither completed nor closed",
  "too-large": `was over the limit of ${INPUT_LIMIT_BYTES / 2 ** 20} MB`,
  "no-space": "did not fit in the temporary directory",
  unknown: "was not an event that cuecard handles",
};

export type InputProblem = keyof typeof PROBLEMS;

/** Logs why an input cannot be handled. A real event that was only too large is refused, since it was not judged. */
export function answerBadInput(
  project: Project,
  adapter: HookAdapter,
  request: HookRequest,
  problem: InputProblem,
): object | undefined {
  const message = `The hook's input ${PROBLEMS[problem]}.`;
  const entry = toLogEntry({ severity: "warning", code: "hook_input_invalid", message });
  appendLog(project.stateDirectory, [{ ...entry, host: project.host.id }]);
  if (problem !== "too-large" && problem !== "no-space") return undefined;
  const fix = problem === "too-large" ? "Do the work in smaller pieces." : "Free some disk space.";
  return adapter.refuse(request, { decision: "deny", reason: `${message} ${fix}` });
}
