import { existsSync, rmSync, writeFileSync } from "node:fs";
import { readCache, writeFileAtomic } from "@cuecard/files";
import { storedForm } from "./facts-store.ts";
import { type Head, type Layout, STORE_VERSION } from "./layout.ts";

interface Stored {
  location: Head["location"];
  inputs: [directory: string, hash: number][];
}

/** What the last finished build wrote. */
export interface Journal {
  location: Head["location"] | undefined;
  /** A hash of what each directory's pair was made from. */
  inputs: Map<string, number>;
  /** False where there was none, or a later build was cut short, so that nothing on disk can be taken on trust. */
  isComplete: boolean;
}

export function beginWriting(layout: Layout): Journal {
  const stored = readCache<Stored>(`${layout.store}/journal.json`, STORE_VERSION);
  const isComplete = stored !== undefined && !existsSync(`${layout.store}/writing`);
  writeFileSync(`${layout.store}/writing`, "");
  return { location: stored?.location, inputs: new Map(stored?.inputs), isComplete };
}

export function finishWriting(layout: Layout, location: Head["location"], inputs: Journal["inputs"]): void {
  writeFileAtomic(`${layout.store}/journal.json`, storedForm({ location, inputs: [...inputs] } satisfies Stored));
  rmSync(`${layout.store}/writing`, { force: true });
}
