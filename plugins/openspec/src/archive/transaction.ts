import { mkdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Diagnostic, MaybePromise } from "@cuecard/core";
import { realPath, renamePath, withLock, writeFileAtomic } from "@cuecard/files";
import { readEntries, readKind } from "../project/disk.ts";
import { type Project, specPath } from "../project/project.ts";
import { type Archiving, readJournal, type SpecEdit, writeJournal } from "./journal.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
// Nobody outside a sandbox can tell that a process in it was killed, so a command must outwait its lock.
const STALE_MS = 15_000;
const WAIT_MS = 20_000;

/** Runs `work` while no other archive runs in this project, so that two cannot merge into the same old spec. */
export function withArchiveLock<T>(project: Project, work: () => MaybePromise<T>, waitMs = WAIT_MS): Promise<T> {
  return withLock(project.lockPath, work, { waitMs, staleMs: STALE_MS });
}

/**
 * Writes the specs and moves the change, or does neither. No file system renames several paths at once, so the old
 * bytes go to a journal first; moving the change is the one step that commits. Call it under the lock.
 */
export function commitArchive(project: Project, archiving: Archiving): void {
  const { change, archivedAs, edits } = archiving;
  // With a listener, Ctrl-C cannot end the process in the middle of synchronous code.
  const hold = (): void => {};
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    writeJournal(project, archiving);
    try {
      const steps = stage(project, edits);
      mkdirSync(project.archiveDirectory, { recursive: true });
      for (const publish of steps) publish();
      renamePath(join(project.changesDirectory, change), join(project.archiveDirectory, archivedAs));
    } catch (error) {
      undo(project, edits);
      closeJournal(project);
      throw error;
    }
    closeJournal(project);
  } finally {
    for (const signal of SIGNALS) process.off(signal, hold);
  }
}

/** Undoes an archive that was killed before it committed, and says so. Call it under the lock. */
export function recoverArchive(project: Project): Diagnostic[] {
  removeTemporaries(project.journalPath);
  if (!readKind(project.journalPath)) return [];
  const { change, archivedAs, edits } = readJournal(project);
  const isCommitted = readKind(join(project.archiveDirectory, archivedAs)) !== undefined;
  const edited = isCommitted ? [] : undo(project, edits);
  closeJournal(project);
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
    const current = readKind(path) === "file" ? readFileSync(path) : undefined;
    const holds = (bytes: Buffer | undefined): boolean =>
      bytes && current ? bytes.equals(current) : bytes === current;
    if (holds(after)) restoreSpec(project, id, before);
    else if (!holds(before)) return [id];
    else if (!current) removeEmptyFolders(project, dirname(path));
    return [];
  });
}

/** Does the slow writing aside, and gives the renames that remain, so that specs are half merged only for an instant. */
function stage(project: Project, edits: SpecEdit[]): (() => void)[] {
  const staging = stagingDirectory(project);
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging);
  // Deletions go last, since one takes with it the folders that it leaves empty.
  const deletions = edits
    .filter(({ after }) => !after)
    .map(
      ({ id }) =>
        () =>
          deleteSpec(project, id),
    );
  const writes = edits.flatMap(({ id, after }, index) => {
    if (!after) return [];
    const { path, mode } = destination(project, id);
    const staged = join(staging, String(index));
    writeFileSync(staged, after, { mode, flush: true });
    mkdirSync(dirname(path), { recursive: true });
    return () => renamePath(staged, path);
  });
  return [...writes, ...deletions];
}

function stagingDirectory(project: Project): string {
  return join(project.root, "openspec", ".archive-staging");
}

function closeJournal(project: Project): void {
  rmSync(stagingDirectory(project), { recursive: true, force: true });
  rmSync(project.journalPath);
}

/** A spec is saved through a link and with its old mode, as an editor would. */
function destination(project: Project, id: string): { path: string; mode: number } {
  const path = realPath(specPath(project, id));
  return { path, mode: statSync(path, { throwIfNoEntry: false })?.mode ?? 0o666 };
}

function restoreSpec(project: Project, id: string, bytes: Buffer | undefined): void {
  const { path, mode } = destination(project, id);
  if (bytes) writeFileAtomic(path, bytes, { mode, durable: true });
  else deleteSpec(project, id);
}

function deleteSpec(project: Project, id: string): void {
  rmSync(specPath(project, id));
  removeEmptyFolders(project, dirname(specPath(project, id)));
}

function removeEmptyFolders(project: Project, from: string): void {
  try {
    for (let folder = from; folder !== project.specsDirectory; folder = dirname(folder))
      if (readKind(folder)) rmdirSync(folder);
  } catch {
    // This folder holds something else, so it and those above it stay.
  }
}

/** Removes what a killed `writeFileAtomic` left beside `path`. */
function removeTemporaries(path: string): void {
  if (readKind(dirname(path)) !== "directory") return;
  for (const { name } of readEntries(dirname(path))) {
    const isOurs = name.startsWith(basename(path)) && /\.\d+-\w*\.tmp$/.test(name);
    if (isOurs) rmSync(join(dirname(path), name));
  }
}
