import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeFileAtomic } from "@cuecard/files";
import { findCloneState, ROOT_FILE, STATE_DIRECTORY } from "./directories.ts";

// `git clean -x` removes `.cuecard/`, and so does removing a worktree. What cannot be made again is therefore copied
// into git's own directory. A sandboxed command cannot write there, so the next hook copies what it wrote.

const BACKED_UP = /^(data\/[^/]+|records\/[^/]+\/[^/]+|last-good[^/]*|anchors)\.json$/;
const OWNER_ONLY = { mode: 0o600 };

export const isBackedUp = (name: string): boolean => BACKED_UP.test(name);

/** Undefined for state that is not in a working tree. */
export function findBackup(stateDirectory: string): string | undefined {
  return basename(stateDirectory) === STATE_DIRECTORY ? findCloneState(dirname(stateDirectory)) : undefined;
}

/** Copies or removes one file of the backup. It never throws: the file itself has been saved. */
export function backUp(stateDirectory: string, name: string, text: string | undefined): void {
  const backup = isBackedUp(name) ? findBackup(stateDirectory) : undefined;
  if (!backup) return;
  try {
    if (text === undefined) rmSync(join(backup, name), { force: true });
    else writeFileAtomic(join(backup, name), text, OWNER_ONLY);
    noteRoot(backup, dirname(stateDirectory));
  } catch {
    // git's directory cannot be written from here.
  }
}

/** Says whose a directory in the clone is, so that it can be found from the other worktrees. */
export function noteRoot(cloneState: string, root: string): void {
  const path = join(cloneState, ROOT_FILE);
  if (!existsSync(path) || readFileSync(path, "utf8") !== root) writeFileAtomic(path, root);
}

/** Brings the backup of these folders up to date with what was written where `backUp` could not. It never throws. */
export function refreshBackup(stateDirectory: string, folders: string[]): void {
  const backup = findBackup(stateDirectory);
  if (!backup || !existsSync(join(stateDirectory, ".gitignore"))) return;
  try {
    // The backup is listed first, so that a file which another process is adding is never taken for a removed one.
    const names = new Set([backup, stateDirectory].flatMap((directory) => listBackedUp(directory, folders)));
    for (const name of names) {
      const own = statSync(join(stateDirectory, name), { throwIfNoEntry: false });
      const copy = statSync(join(backup, name), { throwIfNoEntry: false });
      if (!own) backUp(stateDirectory, name, undefined);
      else if (!copy || copy.mtimeMs < own.mtimeMs || copy.size !== own.size) copySound(stateDirectory, name);
    }
  } catch {
    // A file was replaced meanwhile, and whoever replaced it has made the copy.
  }
}

/** A damaged file must not replace a good copy. */
function copySound(stateDirectory: string, name: string): void {
  const text = readFileSync(join(stateDirectory, name), "utf8");
  JSON.parse(text);
  backUp(stateDirectory, name, text);
}

/** Copies back whatever the state directory lacks. */
export function restoreBackup(stateDirectory: string): void {
  const backup = findBackup(stateDirectory);
  for (const name of backup ? listBackedUp(backup, ["", "data", "records"]) : []) {
    const target = join(stateDirectory, name);
    if (!existsSync(target)) writeFileAtomic(target, readFileSync(join(backup ?? "", name)), OWNER_ONLY);
  }
}

function listBackedUp(directory: string, folders: string[]): string[] {
  return folders.flatMap((folder) => {
    const path = join(directory, folder);
    const names = existsSync(path) ? readdirSync(path, { recursive: folder !== "", encoding: "utf8" }) : [];
    return names.map((name) => join(folder, name).replaceAll("\\", "/")).filter(isBackedUp);
  });
}
