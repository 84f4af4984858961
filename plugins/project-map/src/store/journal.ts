import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { readCache, writeFileAtomic } from "@cuecard/files";
import { storedForm } from "./facts-store.ts";
import { type Head, type Layout, STORE_VERSION } from "./layout.ts";

/** What the last finished build wrote, so that the next can leave most of it alone. */
export interface Journal {
  location: Head["location"];
  /** The `EDITION` of the stored facts. The first did not say. */
  edition?: number | undefined;
  files: number;
  directories: string[];
  /** When every directory was last looked at, by the file system's clock. */
  lookedAt: number;
}

export function readJournal(layout: Layout): Journal | undefined {
  return readCache<Journal>(`${layout.store}/journal.json`, STORE_VERSION);
}

/** `isComplete` is false where a build was cut short, so that nothing on disk can be taken on trust. */
export function beginWriting(layout: Layout): { earlier: Journal | undefined; isComplete: boolean; now: number } {
  const mark = `${layout.store}/writing`;
  const isComplete = !existsSync(mark);
  writeFileSync(mark, "");
  return { earlier: readJournal(layout), isComplete, now: statSync(mark).ctimeMs };
}

export function finishWriting(layout: Layout, journal: Journal): void {
  writeFileAtomic(`${layout.store}/journal.json`, storedForm(journal));
  rmSync(`${layout.store}/writing`, { force: true });
}
