import { DiagnosticError } from "@cuecard/core";

/** How messages spell the command that a reader should run. */
export const COMMAND = "cuecard openspec";

export function fail(code: string, message: string, fix: string, target?: string): never {
  throw new DiagnosticError({ code, message, ...(target ? { target } : {}), fix });
}

/** A count with its noun: `1 task`, `2 tasks`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
