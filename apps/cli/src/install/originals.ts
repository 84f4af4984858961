import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hashText } from "@cuecard/core";
import { isWithin, readCache, writeCache } from "@cuecard/files";
import type { Patch } from "@cuecard/hosts";
import { findSharedState, launcherDirectory, listCloneStates, STATE_DIRECTORY } from "@cuecard/runtime";
import { changedBytes, type Edits, isSame } from "./edits.ts";

/**
 * Removing cuecard's entries gives back a file's bytes, except that it cannot know whether an empty `hooks`, or an
 * empty file, was there before. For just those files the original is kept, by the hash of what `init` made of it.
 */
type Originals = Record<string, string>;

const VERSION = 1;

const pathIn = (directory: string): string => join(directory, "originals.json");
const keyOf = (path: string, bytes: Buffer): string => `${hashText(bytes.toString("latin1"))} ${path}`;

/** `directory` is the launcher's. */
export function keepOriginals(directory: string, edits: Edits, patches: Patch[]): void {
  const originals: Originals = {};
  for (const file of new Set(patches.map((patch) => patch.file))) {
    const { path, before, after } = edits.of(file);
    const own = patches.filter((patch) => patch.file === file);
    const stripped = (bytes: Buffer): Buffer | undefined =>
      changedBytes(bytes, (text) => own.reduce((rest, patch) => patch.remove(rest), text));
    if (!before || !after || isSame(before, after) || !isSame(stripped(before), before)) continue;
    if (!isSame(stripped(after), before)) originals[keyOf(path, after)] = before.toString("base64");
  }
  if (Object.keys(originals).length === 0) return;
  writeCache(pathIn(directory), VERSION, { ...readCache<Originals>(pathIn(directory), VERSION), ...originals });
}

export function restoreOriginals(directory: string, edits: Edits): void {
  const originals = readCache<Originals>(pathIn(directory), VERSION) ?? {};
  for (const edit of edits.changed) {
    const original = edit.before && originals[keyOf(edit.path, edit.before)];
    if (original !== undefined) edit.after = Buffer.from(original, "base64");
  }
}

/** Removes cuecard's directory from the clone, but for users' data of which it holds the only copy. */
export function removeLauncherDirectory(root: string): void {
  const isOnlyCopy = ({ directory, root: owner, isRemoved }: ReturnType<typeof listCloneStates>[number]): boolean =>
    ["data", "records"].some(
      (folder) =>
        existsSync(join(directory, folder)) && (isRemoved || !existsSync(join(owner, STATE_DIRECTORY, folder))),
    );
  const directory = launcherDirectory(root);
  const kept = listCloneStates(root)
    .filter(isOnlyCopy)
    .map((state) => state.directory);
  const shared = findSharedState(root);
  if (shared && existsSync(join(shared, "data"))) kept.push(shared);
  const removeAllBut = (path: string): void => {
    if (kept.includes(path)) return;
    if (!kept.some((each) => isWithin(path, each))) rmSync(path, { recursive: true, force: true });
    else for (const name of readdirSync(path)) removeAllBut(join(path, name));
  };
  removeAllBut(directory);
}
