import type { Action, Verdict } from "@cuecard/core";

/** With only these flags, `todo clear` removes no open task. */
const HARMLESS_FLAGS = ["--done", "--mirrored", "--help", "-h"];

/** The list is the user's too, so an agent may not empty it unasked. */
export function guardClear({ invokes = [] }: Action): Verdict | undefined {
  if (!invokes.some(clearsOpenTasks)) return undefined;
  const reason =
    "`cuecard todo clear` removes every task, the user's too. `cuecard todo clear --done` keeps the open ones and needs no approval.";
  return { decision: "ask", reason, paths: [] };
}

function clearsOpenTasks([command, verb, ...flags]: string[]): boolean {
  if (command !== "todo" || verb !== "clear") return false;
  return flags.length === 0 || !flags.every((flag) => HARMLESS_FLAGS.includes(flag));
}
