import { DiagnosticError, messageOf } from "@cuecard/core";
import { errorCode, withLock } from "@cuecard/files";
import type { ProjectMapOptions } from "../options.ts";
import type { FileFacts } from "../parse/facts.ts";
import { withoutOptimizer } from "../parse/optimizer.ts";
import { readAll } from "../parse/read-all.ts";
import { compareText } from "../paths.ts";
import { saveFacts } from "../store/facts-store.ts";
import { beginWriting, finishWriting } from "../store/journal.ts";
import type { Layout } from "../store/layout.ts";
import { reflogBytes } from "../store/reflog.ts";
import { directoriesAbove, editsInPlace, isTouchedSince } from "./changes.ts";
import { groupByDirectory } from "./directories.ts";
import { keepRanking, type RankedFile, rank } from "./rank.ts";
import { pairRenderer } from "./render-pair.ts";
import { resolveImports } from "./resolve-imports.ts";
import { survey } from "./survey.ts";
import { sweepPairs, writePairs } from "./write-pairs.ts";
import { writeTables } from "./write-tables.ts";

// A build that was killed gives up the lock at once; these are for one that is alive.
const LOCK = { waitMs: 300_000, staleMs: 900_000 };
const BRIEF_JOB_FILES = 50;

export interface BuiltMap {
  /** Every file listed, the skipped ones too. */
  files: FileFacts[];
  ranked: RankedFile[];
  /** How many files were read. */
  parsed: number;
  pairFiles: string[];
}

export interface BuildRequest {
  layout: Layout;
  options: ProjectMapOptions;
  /** Reads every file, whatever is stored. */
  afresh: boolean;
  /** Whether the process ends with the command, and is not a host's. */
  isShortLived: boolean;
  progress(text: string): void;
}

/** Brings the map up to date. Every write is atomic and none comes before the reading ends, so a kill loses nothing. */
export async function buildMap(request: BuildRequest): Promise<BuiltMap> {
  try {
    return await withLock(`${request.layout.store}/lock`, () => build(request), LOCK);
  } catch (error) {
    if (!/^E[A-Z]+$/.test(errorCode(error) ?? "")) throw error;
    throw new DiagnosticError({
      code: "map_unwritable",
      message: `The map could not be written: ${messageOf(error)}`,
      fix: "Make that path writable, or free some space, and run the command again.",
    });
  }
}

async function build({ layout, options, afresh, isShortLived, progress }: BuildRequest): Promise<BuiltMap> {
  const { location } = options;
  const head = { location, reflogBytes: reflogBytes(layout.root) };
  progress("Listing files");
  const found = await survey(layout, options.exclude, afresh);
  const unread = [...found.added, ...found.changed];
  const readUnread = (): Promise<FileFacts[]> =>
    readAll(layout.root, unread, (done) => progress(`Reading files: ${done} of ${unread.length}`));
  const isBrief = isShortLived && unread.length > 0 && unread.length <= BRIEF_JOB_FILES;
  const read = await (isBrief ? withoutOptimizer(readUnread) : readUnread());
  const files = [...found.current, ...read].sort((left, right) => compareText(left.path, right.path));
  const mapped = files.filter(({ skipped }) => !skipped);

  progress("Writing the map");
  const { earlier, isComplete, now } = beginWriting(layout);
  const trusted =
    !afresh && isComplete && earlier?.location === location && earlier.files === found.storedCount
      ? earlier
      : undefined;
  const edits = trusted && editsInPlace(found, read);
  const relinked = resolveImports(edits ? read : mapped, mapped);
  const ranked = rank(mapped, edits);
  const changed = [...unread, ...found.removed, ...found.restamped, ...relinked, ...keepRanking(ranked)];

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
  writeTables(layout, head, { directories, due, gone, edits, render });
  sweepPairs(layout, location, { earlier, kept, inTree: found.pairFiles });
  // After the pairs, so that `map status` goes on calling a file stale until its pair is really written.
  saveFacts(layout, files, changed);
  const lookedAt = trusted && !looksAtAll ? trusted.lookedAt : now;
  finishWriting(layout, { location, files: files.length, directories: [...kept], lookedAt });
  return { files, ranked, parsed: unread.length, pairFiles: found.pairFiles };
}
