import { DiagnosticError, type Environment, messageOf } from "@cuecard/core";
import { errorCode, withLock } from "@cuecard/files";
import { inspect } from "../disk.ts";
import type { ProjectMapOptions } from "../options.ts";
import type { FileFacts } from "../parse/facts.ts";
import { unpackNumbers } from "../parse/mentions.ts";
import { withoutOptimizer } from "../parse/optimizer.ts";
import { hasParsers } from "../parse/parser-package.ts";
import { readAll } from "../parse/read-all.ts";
import type { ReadFile, Unread } from "../parse/read-facts.ts";
import { compareText } from "../paths.ts";
import { readJournal } from "../store/journal.ts";
import { EDITION, hashOptions, type Layout } from "../store/layout.ts";
import { measureReflog } from "../store/reflog.ts";
import { findSiblingMap } from "../store/sibling-map.ts";
import { clearFailure } from "../store/update-queue.ts";
import { joinLogs, loadLog } from "./history.ts";
import { survey } from "./survey.ts";
import { writeIndex } from "./write-index.ts";
import { writeMap } from "./write-map.ts";

// A build that was killed gives up the lock at once; these are for one that is alive.
const LOCK = { waitMs: 300_000, staleMs: 900_000 };
/** Roughly where optimised parsers begin to repay the time that optimising takes. */
const BRIEF_JOB_FILES = 10_000;

export interface BuiltMap {
  /** Every file listed, the skipped ones too. */
  files: FileFacts[];
  /** How many files were read. */
  parsed: number;
  pairFiles: string[];
}

export interface BuildRequest {
  layout: Layout;
  options: ProjectMapOptions;
  env: Environment;
  /** Reads every file, whatever this worktree has stored. */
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

async function build(request: BuildRequest): Promise<BuiltMap> {
  const { layout, options, env, progress } = request;
  const { source, afresh, edition } = planReuse(request);
  // Measured first, so that a checkout during the build shows afterwards.
  const reflogBytes = measureReflog(layout.root);
  progress("Listing files");
  // git reads its log while the files are parsed.
  const ownLog = loadLog({ layout, source, env }, ".");
  const found = await survey({ layout, source, exclude: options.exclude, env, afresh });
  const cloneReflogBytes = found.clones.map((path): [string, number] => [
    path,
    measureReflog(`${layout.root}/${path}`),
  ]);

  // git has ended before a failure is thrown, so that no process is left behind.
  const readFiles = await readUnread(request, found.unread).finally(() => ownLog);
  const read = readFiles.map(({ facts }) => facts);
  const files = [...found.current, ...read].sort((left, right) => compareText(left.path, right.path));
  const keys = new Map<string, Uint32Array>();
  for (const file of readFiles) if (file.keys !== undefined) keys.set(file.facts.path, unpackNumbers(file.keys));
  const logs = new Map([[".", await ownLog]]);
  for (const clone of found.clones) logs.set(clone, await loadLog({ layout, source, env }, clone));

  progress("Writing the map");
  // Writing would make the folders of a project that was deleted meanwhile, as a worktree often is.
  if (!inspect(layout.store))
    throw new DiagnosticError({ code: "map_missing", message: "The map was deleted while it was being built." });
  for (const log of logs.values()) log.save?.();
  const head = {
    location: options.location,
    reflogBytes,
    cloneReflogBytes,
    edition,
    optionsHash: hashOptions(options),
  };
  writeMap(layout, head, {
    found,
    read,
    files,
    afresh: afresh || source !== layout,
    writeIndex: (ranked) => writeIndex(layout, { files: ranked, keys, history: joinLogs(logs), source }),
  });
  clearFailure(layout);
  return { files, parsed: read.length, pairFiles: found.pairFiles };
}

/** Which map's stored parses are used, if any. A new worktree starts from those of another worktree of its clone. */
function planReuse({ layout, afresh }: BuildRequest): { source: Layout; afresh: boolean; edition: number } {
  const own = readJournal(layout);
  const sibling = own ? undefined : findSiblingMap(layout.root);
  if (sibling && readJournal(sibling)?.edition === EDITION) return { source: sibling, afresh: false, edition: EDITION };
  const edition = own?.edition ?? 1;
  // Where nothing can be parsed, an older map that still fits the files is better than none.
  const isOutdated = edition !== EDITION && hasParsers();
  if (afresh || isOutdated) return { source: layout, afresh: true, edition: EDITION };
  return { source: layout, afresh: false, edition };
}

function readUnread({ layout, isShortLived, progress }: BuildRequest, unread: Unread[]): Promise<ReadFile[]> {
  const read = (): Promise<ReadFile[]> =>
    readAll(layout.root, unread, (done) => progress(`Reading files: ${done} of ${unread.length}`));
  const isBrief = isShortLived && unread.length > 0 && unread.length <= BRIEF_JOB_FILES;
  return isBrief ? withoutOptimizer(read) : read();
}
