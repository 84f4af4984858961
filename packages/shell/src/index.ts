import type { Action } from "@cuecard/core";

/** What `command` does when run in the absolute directory `cwd`. Paths in the result are absolute. */
export function analyzeCommand(command: string, _options: { cwd: string }): Action {
  return { reads: [], writes: [], searches: [], command, effect: "unknown" };
}
