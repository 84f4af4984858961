import type { Action } from "@cuecard/core";
import { type AnalyzeOptions, analyzeWith } from "./analyze-with.ts";

let analyzeInFull: ((command: string, options: AnalyzeOptions) => Action) | undefined;

/**
 * Gives what `analyzeCommand` gives. The code for PowerShell and for inline scripts is over a third of this package,
 * so it is loaded only once a command needs it.
 */
export async function analyzeOnDemand(command: string, options: AnalyzeOptions): Promise<Action> {
  if (!analyzeInFull) {
    let needsMore = false;
    const noteNeed = (): void => {
      needsMore = true;
    };
    const action = analyzeWith({ runPowerShell: noteNeed, followOneLiner: noteNeed }, command, options);
    if (!needsMore) return action;
    analyzeInFull = (await import("./analyze-command.ts")).analyzeCommand;
  }
  return analyzeInFull(command, options);
}
