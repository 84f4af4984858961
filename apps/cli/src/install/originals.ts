import { rmSync } from "node:fs";
import { join } from "node:path";
import { hashText } from "@cuecard/core";
import { readCache, writeCache } from "@cuecard/files";
import type { Patch } from "@cuecard/hosts";
import { launcherDirectory } from "@cuecard/runtime";
import { changedBytes, type Edits, isSame } from "./edits.ts";

/**
 * Removing cuecard's entries gives back a file's bytes, except that it cannot know whether an empty `hooks`, or an
 * empty file, was there before. For just those files the original is kept, by the hash of what `init` made of it.
 */
type Originals = Record<string, string>;

const VERSION = 1;

const pathIn = (root: string): string => join(launcherDirectory(root), "originals.json");
const keyOf = (path: string, bytes: Buffer): string => `${hashText(bytes.toString("latin1"))} ${path}`;

export function keepOriginals(root: string, edits: Edits, patches: Patch[]): void {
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
  writeCache(pathIn(root), VERSION, { ...readCache<Originals>(pathIn(root), VERSION), ...originals });
}

export function restoreOriginals(root: string, edits: Edits): void {
  const originals = readCache<Originals>(pathIn(root), VERSION) ?? {};
  for (const edit of edits.changed) {
    const original = edit.before && originals[keyOf(edit.path, edit.before)];
    if (original !== undefined) edit.after = Buffer.from(original, "base64");
  }
}

export const removeLauncherDirectory = (root: string): void =>
  rmSync(launcherDirectory(root), { recursive: true, force: true });
