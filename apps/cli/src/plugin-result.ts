import { DiagnosticError, isRecord, messageOf } from "@cuecard/core";
import type { Finished } from "@cuecard/engine";
import { visible } from "./output.ts";

/** A plugin's result, fit to print. One with data and no text shows its data as plain lines. */
export function printable(result: Finished, plugin: string): Finished {
  const { data, document, text, status, exitCode } = result;
  try {
    if (text !== undefined && typeof text !== "string") throw new Error("its text is not a string");
    if (!status.every((each) => isRecord(each) && typeof each.message === "string")) {
      throw new Error("its status is not a list of diagnostics");
    }
    if (!Number.isInteger(exitCode)) throw new Error("its exitCode is not a whole number");
    const json = JSON.stringify(document ?? data ?? {}, null, 2);
    return text === undefined && exitCode === 0 && json !== "{}"
      ? { ...result, text: visible(listData(JSON.parse(json)).join("\n")) }
      : result;
  } catch (error) {
    const message = `The result of ${plugin}'s command cannot be printed: ${messageOf(error).split("\n")[0]}.`;
    throw new DiagnosticError({
      code: "plugin_failed",
      message,
      fix: "Return { data, text }, with plain JSON as data.",
    });
  }
}

/** JSON as indented `key: value` lines. */
function listData(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return String(value ?? "none").split("\n");
  const lines = Object.entries(value).flatMap(([key, inner]) => {
    const [first, ...rest] = listData(inner);
    const indented = rest.map((line) => `  ${line}`);
    if (Array.isArray(value)) return [`- ${first}`, ...indented];
    const isNested = typeof inner === "object" && inner !== null && Object.keys(inner).length > 0;
    return isNested ? [`${key}:`, `  ${first}`, ...indented] : [`${key}: ${first}`, ...indented];
  });
  return lines.length > 0 ? lines : ["none"];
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
