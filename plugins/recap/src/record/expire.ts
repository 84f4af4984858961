import type { FullProjectContext, Records } from "@cuecard/core";
import type { RecapOptions } from "../options.ts";
import { removeFullFiles } from "./full-file.ts";
import { HEAD_PREFIX, HISTORY_PREFIX } from "./store.ts";

export const DAY_MS: number = 24 * 60 * 60 * 1000;

/** Deletes the conversations that have not changed for `keepDays`. */
export function expireRecords(records: Records, context: FullProjectContext<RecapOptions>): void {
  const oldest = Date.now() - context.options.keepDays * DAY_MS;
  const stored = records.list().flatMap(({ key, changedAt }) => {
    const prefix = [HEAD_PREFIX, HISTORY_PREFIX].find((each) => key.startsWith(each));
    return prefix ? [{ key, changedAt, name: key.slice(prefix.length) }] : [];
  });
  const current = new Set(stored.filter(({ changedAt }) => changedAt >= oldest).map(({ name }) => name));
  for (const { key, name } of stored) {
    if (!current.has(name)) records.open(key).set(undefined);
  }
  removeFullFiles(context, (name) => !current.has(name));
}
