import { DiagnosticError, isRecord, messageOf } from "@cuecard/core";
import type { Finished } from "@cuecard/engine";

/** A plugin's result, fit to print. One with data and no text shows its data, as it does to a tool call. */
export function printable(result: Finished, plugin: string): Finished {
  const { data, document, text, status, exitCode } = result;
  try {
    if (text !== undefined && typeof text !== "string") throw new Error("its text is not a string");
    if (!status.every((each) => isRecord(each) && typeof each.message === "string")) {
      throw new Error("its status is not a list of diagnostics");
    }
    if (!Number.isInteger(exitCode)) throw new Error("its exitCode is not a whole number");
    const json = JSON.stringify(document ?? data ?? {}, null, 2);
    return text === undefined && exitCode === 0 && json !== "{}" ? { ...result, text: json } : result;
  } catch (error) {
    const message = `The result of ${plugin}'s command cannot be printed: ${messageOf(error).split("\n")[0]}.`;
    throw new DiagnosticError({
      code: "plugin_failed",
      message,
      fix: "Return { data, text }, with plain JSON as data.",
    });
  }
}

/** Node exits with 0, and prints nothing, when all that is left is a promise that can never settle. */
export function unlessStalled(run: Promise<Finished>, plugin: string): Promise<Finished> {
  const message = `${plugin}'s command never finished.`;
  const fix = "Settle the promise that its run returns.";
  return new Promise((resolve, reject) => {
    process.once("beforeExit", () => reject(new DiagnosticError({ code: "plugin_failed", message, fix })));
    run.then(resolve, reject);
  });
}
