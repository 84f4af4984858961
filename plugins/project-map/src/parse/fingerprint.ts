import { lstatSync, readdirSync, type Stats } from "node:fs";
import { hashText } from "@cuecard/core";
import { readTextFile } from "@cuecard/files";
import type { Fingerprint } from "./facts.ts";

/** The path itself, never what a symlink points to. Undefined where there is nothing that can be reached. */
export function inspect(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function stampFrom(stats: Stats | undefined): string {
  return stats ? `${stats.size}:${Math.trunc(stats.mtimeMs * 1000)}:${Math.trunc(stats.ctimeMs * 1000)}` : "";
}

/** Whether a file still holds what was read. One that was only touched, as by switching branch and back, does. */
export function isUnchanged(path: string, stats: Stats, known: Fingerprint): boolean {
  if (stampFrom(stats) === known.stamp) return true;
  if (!known.hash || !stats.isFile() || !known.stamp.startsWith(`${stats.size}:`)) return false;
  return hashText(readIfPossible(path) ?? "") === known.hash;
}

export function readIfPossible(path: string): string | undefined {
  try {
    return readTextFile(path);
  } catch {
    return undefined;
  }
}

export function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch {
    return [];
  }
}
