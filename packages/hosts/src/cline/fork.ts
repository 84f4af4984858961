import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import type { Fields } from "../shared/fields.ts";
import { findSessionsDirectory } from "./user-files.ts";

const MOST_CANDIDATES = 20;

/** A session's id begins with the time at which it was made. */
const parseStart = (session: string): number => Number.parseInt(session, 10);

/**
 * `/fork` and `/undo` both go on in a new session, with copies of the messages. The session that the last of them was
 * first written in counts as the parent: `/undo` records none, and the one that `/fork` records may have had no prompt.
 * Undefined if `session` is no such copy.
 */
export function findFork(session: string, last: Fields, env: Environment): { parent?: string } | undefined {
  const writtenAt = Number(last.createdAt);
  if (!(writtenAt < parseStart(session))) return undefined;
  const directory = findSessionsDirectory(env);
  const toFile = (id: string): string => join(directory, id, `${id}.messages.json`);
  try {
    const earlier = readdirSync(directory).filter((id) => parseStart(id) <= writtenAt);
    const latestFirst = earlier.sort((a, b) => parseStart(b) - parseStart(a));
    const isSavedSince = (id: string): boolean =>
      (statSync(toFile(id), { throwIfNoEntry: false })?.mtimeMs ?? 0) >= writtenAt;
    const candidates = latestFirst.filter(isSavedSince).slice(0, MOST_CANDIDATES);
    const parent = candidates.find((id) => readFileSync(toFile(id)).includes(JSON.stringify(last.id)));
    return parent === undefined ? {} : { parent };
  } catch {
    return {};
  }
}
