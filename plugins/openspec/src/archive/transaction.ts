import { mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Diagnostic, isRecord, type MaybePromise } from "@cuecard/core";
import { withLock, writeFileAtomic } from "@cuecard/files";
import { fail } from "../messages.ts";
import { entriesOf, isWithin, kindOf, realPath } from "../project/disk.ts";
import { isOneSegment, isSpecId } from "../project/items.ts";
import { type Project, specPath } from "../project/project.ts";
import { isListOf, isString } from "../project/yaml.ts";

/** A main spec's bytes before and after; undefined where there is no file. */
export interface SpecEdit {
  id: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
}

export interface Archiving {
  change: string;
  archivedAs: string;
  edits: SpecEdit[];
}

/** A `SpecEdit` in the journal, with its bytes in base64. */
type StoredEdit = { id: string; before?: string; after?: string };

const JOURNAL_VERSION = 1;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work` while no other archive runs in this project, so that two cannot merge into the same old spec. */
export function withArchiveLock<T>(project: Project, work: () => MaybePromise<T>): Promise<T> {
  return withLock(join(project.root, "openspec", ".archive.lock"), work, { waitMs: 20_000, staleMs: 60_000 });
}

/**
 * Writes the specs and moves the change, or does neither. No file system renames several paths at once, so the old
 * bytes go to a journal first; moving the change is the one step that commits. Call it under the lock.
 */
export function commitArchive(project: Project, archiving: Archiving): void {
  const { change, archivedAs, edits } = archiving;
  const stored = edits.map(({ id, before, after }) => ({
    id,
    before: before?.toString("base64"),
    after: after?.toString("base64"),
  }));
  const journal = JSON.stringify({ version: JOURNAL_VERSION, change, archivedAs, edits: stored });
  // With a listener, Ctrl-C cannot end the process in the middle of synchronous code.
  const hold = (): void => {};
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    writeFileAtomic(project.journalPath, journal, { durable: true });
    try {
      for (const { id, after } of edits) putSpec(project, id, after);
      mkdirSync(project.archiveDirectory, { recursive: true });
      renameSync(join(project.changesDirectory, change), join(project.archiveDirectory, archivedAs));
    } catch (error) {
      undo(project, edits);
      rmSync(project.journalPath);
      throw error;
    }
    rmSync(project.journalPath);
  } finally {
    for (const signal of SIGNALS) process.off(signal, hold);
  }
}

/** Undoes an archive that was killed before it committed, and says so. Call it under the lock. */
export function recoverArchive(project: Project): Diagnostic[] {
  removeTemporaries(project.journalPath);
  if (!kindOf(project.journalPath)) return [];
  const { change, archivedAs, edits } = readJournal(project);
  const isCommitted = kindOf(join(project.archiveDirectory, archivedAs)) !== undefined;
  const edited = isCommitted ? [] : undo(project, edits);
  rmSync(project.journalPath);
  if (isCommitted) return [];
  const exception = edited.length > 0 ? `, except in specs edited since: ${edited.join(", ")}` : "";
  const message = `Archiving ${change} was interrupted, and has now been undone${exception}.`;
  return [{ severity: "warning", code: "archive_rolled_back", message, fix: "Archive it again." }];
}

/** Restores each spec that holds what archive wrote. Gives the ids of those that someone has edited since. */
function undo(project: Project, edits: SpecEdit[]): string[] {
  return edits.flatMap(({ id, before, after }) => {
    const path = specPath(project, id);
    removeTemporaries(realPath(path));
    const current = kindOf(path) === "file" ? readFileSync(path) : undefined;
    const holds = (bytes: Buffer | undefined): boolean =>
      bytes && current ? bytes.equals(current) : bytes === current;
    if (holds(after)) putSpec(project, id, before);
    else if (!holds(before)) return [id];
    else if (!current) removeEmptyFolders(project, dirname(path));
    return [];
  });
}

function putSpec(project: Project, id: string, bytes: Buffer | undefined): void {
  const path = specPath(project, id);
  if (bytes) {
    // Through a link and with the old mode, as an editor would save it.
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    writeFileAtomic(realPath(path), bytes, { durable: true, ...(mode ? { mode } : {}) });
  } else {
    rmSync(path);
    removeEmptyFolders(project, dirname(path));
  }
}

function removeEmptyFolders(project: Project, from: string): void {
  try {
    for (let folder = from; folder !== project.specsDirectory; folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // This folder holds something else, so it and those above it stay.
  }
}

/** Removes what a killed `writeFileAtomic` left beside `path`. */
function removeTemporaries(path: string): void {
  if (kindOf(dirname(path)) !== "directory") return;
  for (const { name } of entriesOf(dirname(path))) {
    const isOurs = name.startsWith(basename(path)) && /\.\d+-\w*\.tmp$/.test(name);
    if (isOurs) rmSync(join(dirname(path), name));
  }
}

function readJournal(project: Project): Archiving {
  const path = project.journalPath;
  // The file could have come with a clone, so it may reach nothing but this project's specs.
  const isEdit = (edit: unknown): edit is StoredEdit =>
    isRecord(edit) &&
    isString(edit.id) &&
    isSpecId(edit.id) &&
    isWithin(realPath(project.specsDirectory), realPath(specPath(project, edit.id))) &&
    [edit.before, edit.after].every((bytes) => bytes === undefined || isString(bytes));
  const { version, change, archivedAs, edits } = parseObject(readFileSync(path, "utf8"));
  const hasNames = isString(change) && isString(archivedAs) && isOneSegment(archivedAs);
  if (version !== JOURNAL_VERSION || !hasNames || !isListOf(edits, isEdit)) {
    const message = `${path} records an interrupted archive, but this version of cuecard cannot read it.`;
    fail("archive_error", message, "Check openspec/specs/ with git diff, then delete that file.");
  }
  const decode = (bytes?: string): Buffer | undefined =>
    bytes === undefined ? undefined : Buffer.from(bytes, "base64");
  return {
    change,
    archivedAs,
    edits: edits.map(({ id, before, after }) => ({ id, before: decode(before), after: decode(after) })),
  };
}

function parseObject(json: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(json);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}
