import type { FileFacts } from "../parse/facts.ts";
import { saveFacts } from "../store/facts-store.ts";
import { beginWriting, finishWriting } from "../store/journal.ts";
import type { Head, Layout } from "../store/layout.ts";
import { directoriesAbove, editsInPlace, isTouchedSince } from "./changes.ts";
import { groupByDirectory } from "./directories.ts";
import { keepRanking, type RankedFile, rank } from "./rank.ts";
import { pairRenderer } from "./render-pair.ts";
import { resolveImports } from "./resolve-imports.ts";
import type { Survey } from "./survey.ts";
import { sweepPairs, writePairs } from "./write-pairs.ts";
import { writeTables } from "./write-tables.ts";

export interface Reading {
  found: Survey;
  /** The files that were read just now. */
  read: FileFacts[];
  /** Those and all the others, by path. */
  files: FileFacts[];
  /** Set where nothing that is on disk can be kept. */
  afresh: boolean;
  /** Writes the search index, which must be there before the head puts the map in use. */
  writeIndex(ranked: RankedFile[]): void;
}

/** Ranks the files and writes what that changes. The result is the same whether much or little is kept from before. */
export function writeMap(layout: Layout, head: Omit<Head, "shards" | "root">, reading: Reading): void {
  const { found, read, files, afresh } = reading;
  const { location, edition } = head;
  const { earlier, isComplete, now } = beginWriting(layout);
  const isIntact = isComplete && earlier?.location === location && earlier.files === found.storedCount;
  const trusted = isIntact && !afresh ? earlier : undefined;

  const mapped = files.filter(({ skipped }) => !skipped);
  const edits = trusted && editsInPlace(found, read);
  const relinked = resolveImports(edits ? read : mapped, mapped);
  const ranked = rank(mapped, edits);
  const changed = [
    ...read.map(({ path }) => path),
    ...found.removed,
    ...found.restamped,
    ...relinked,
    ...keepRanking(ranked),
  ];

  const directories = groupByDirectory(ranked);
  const affected = directoriesAbove(changed);
  // The usual update, after an edit, leaves it to the next one to look at every directory.
  const looksAtAll = !edits?.length || location === "tree";
  const due = directories.filter(
    ({ path }) => !trusted || affected.has(path) || (looksAtAll && isTouchedSince(layout, path, trusted.lookedAt)),
  );
  const kept = new Set(directories.map(({ path }) => path));
  const gone = earlier?.directories.filter((path) => !kept.has(path)) ?? [];
  const render = pairRenderer(ranked);

  writePairs(layout, location, due.map(render));
  reading.writeIndex(ranked);
  writeTables(layout, head, { directories, due, gone, edits, render });
  sweepPairs(layout, location, { earlier, kept, inTree: found.pairFiles });
  // After the pairs, so that `map status` goes on calling a file stale until its pair is really written.
  saveFacts(layout, files, trusted ? changed : [...files.map(({ path }) => path), ...found.removed]);
  const lookedAt = trusted && !looksAtAll ? trusted.lookedAt : now;
  finishWriting(layout, { location, edition, files: files.length, directories: [...kept], lookedAt });
}
