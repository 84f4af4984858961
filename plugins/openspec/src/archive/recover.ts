import type { Diagnostic } from "@cuecard/core";
import { kindOf } from "../project/disk.ts";
import type { Project } from "../project/project.ts";

/** Undoes a killed archive before anything reads the specs. Usually there is none, which costs one system call. */
export async function recoverIfInterrupted(project: Project): Promise<Diagnostic[]> {
  if (!kindOf(project.journalPath)) return [];
  const { recoverArchive, withArchiveLock } = await import("./transaction.ts");
  return withArchiveLock(project, () => recoverArchive(project));
}
