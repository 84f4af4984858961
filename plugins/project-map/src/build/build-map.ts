import { DiagnosticError, messageOf } from "@cuecard/core";
import { errorCode, withLock } from "@cuecard/files";
import type { ProjectMapOptions } from "../options.ts";
import type { FileFacts } from "../parse/facts.ts";
import { withoutOptimizer } from "../parse/optimizer.ts";
import { readAll } from "../parse/read-all.ts";
import { compareText } from "../paths.ts";
import type { Layout } from "../store/layout.ts";
import { reflogBytes } from "../store/reflog.ts";
import type { RankedFile } from "./rank.ts";
import { survey } from "./survey.ts";
import { writeMap } from "./write-map.ts";

// A build that was killed gives up the lock at once; these are for one that is alive.
const LOCK = { waitMs: 300_000, staleMs: 900_000 };
/** Roughly where optimised parsers begin to repay the time that optimising takes. */
const BRIEF_JOB_FILES = 10_000;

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
  const head = { location: options.location, reflogBytes: reflogBytes(layout.root) };
  progress("Listing files");
  const found = await survey(layout, options.exclude, afresh);
  const unread = [...found.added, ...found.changed];
  const readUnread = (): Promise<FileFacts[]> =>
    readAll(layout.root, unread, (done) => progress(`Reading files: ${done} of ${unread.length}`));
  const isBrief = isShortLived && unread.length > 0 && unread.length <= BRIEF_JOB_FILES;
  const read = await (isBrief ? withoutOptimizer(readUnread) : readUnread());
  const files = [...found.current, ...read].sort((left, right) => compareText(left.path, right.path));

  progress("Writing the map");
  const ranked = writeMap(layout, head, { found, read, files, afresh });
  return { files, ranked, parsed: unread.length, pairFiles: found.pairFiles };
}
