import type { Diagnostic } from "@cuecard/core";
import { readKind } from "../project/disk.ts";
import type { Project } from "../project/project.ts";

const STRAY_LOCK_WAIT_MS = 200;

/** Clears up after a killed archive before anything reads the specs. Usually there is none, at two system calls. */
export async function recoverIfInterrupted(project: Project, waitMs?: number): Promise<Diagnostic[]> {
  const hasJournal = readKind(project.journalPath) !== undefined;
  if (!hasJournal && !readKind(project.lockPath)) return [];
  const { recoverArchive, withArchiveLock } = await import("./transaction.ts");
  const recover = (): Diagnostic[] => recoverArchive(project);
  if (hasJournal) return withArchiveLock(project, recover, waitMs);
  // With no journal the specs are whole, so a lock that cannot be taken away is no reason to stop.
  return withArchiveLock(project, recover, STRAY_LOCK_WAIT_MS).catch(() => []);
}
