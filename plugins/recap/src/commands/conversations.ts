import { DiagnosticError, type FullCommandContext, oneLine, type Records, type Slot } from "@cuecard/core";
import type { RecapOptions } from "../options.ts";
import { expireRecords } from "../record/expire.ts";
import { type Head, readHead, readHeads } from "../record/store.ts";

export type RecapCommandContext = FullCommandContext<RecapOptions>;

/** Runs a command's work on the records that have not expired. */
export function withRecords<T>(
  context: RecapCommandContext,
  work: (records: Records, worktree: Slot) => T,
): Promise<T> {
  // The expiry is committed first, so that it holds even if the work fails.
  const expired = context.transactRecords((records) => expireRecords(records, context));
  return expired.then(() => context.transactRecords(work));
}

/** The conversation with this id or the start of it. With no id, the latest in which the user said something. */
export function findConversation(records: Records, id: unknown): Head {
  const exact = typeof id === "string" ? readHead(records, id) : undefined;
  if (exact) return exact;
  const heads = readHeads(records);
  if (typeof id !== "string") {
    const latest = heads.find(({ title }) => title !== undefined) ?? heads[0];
    if (latest) return latest;
    const fix = "Work with an agent here first. If you have, run `cuecard doctor` to check the hooks.";
    throw new DiagnosticError({
      code: "recap_not_found",
      message: "No conversation is recorded in this project.",
      fix,
    });
  }
  const start = id.trim().toLowerCase();
  const [match, ...others] = heads.filter(({ conversation }) => start && conversation.toLowerCase().startsWith(start));
  if (match && others.length === 0) return match;
  const shown = JSON.stringify(oneLine(id, 80));
  const fix = "Take an id from `cuecard recap list`.";
  if (!match)
    throw new DiagnosticError({ code: "recap_not_found", message: `No conversation has the id ${shown}.`, fix });
  const message = `${others.length + 1} conversations have an id that starts with ${shown}.`;
  throw new DiagnosticError({ code: "recap_ambiguous", message, fix });
}

export function findHostTitle({ hosts }: RecapCommandContext, id: string): string {
  return hosts.find((host) => host.id === id)?.title ?? id;
}
