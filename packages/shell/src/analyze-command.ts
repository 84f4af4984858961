import type { Action } from "@cuecard/core";
import { type AnalyzeOptions, analyzeWith } from "./analyze-with.ts";
import { followOneLiner } from "./languages/one-liner.ts";
import { runPowerShell } from "./powershell/run-script.ts";

/**
 * What `command` does when a shell runs it in the absolute directory `cwd`. Paths in the result are absolute.
 * It runs nothing and never throws: a command that it cannot follow is at least `unknown`, and mentions every
 * path in its text.
 */
export function analyzeCommand(command: string, options: AnalyzeOptions): Action {
  return analyzeWith({ runPowerShell, followOneLiner }, command, options);
}
