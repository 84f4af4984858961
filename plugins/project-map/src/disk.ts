// A path that cannot be read is treated as absent, since no one file may stop a map.

import { readdirSync, type Stats } from "node:fs";
import { readStats, readTextFile } from "@cuecard/files";

/** The path itself, never what a symlink points to. Undefined where there is nothing that can be reached. */
export function inspect(path: string): Stats | undefined {
  return readStats(path, { followsLinks: false });
}

export function readIfPossible(path: string, limitBytes?: number): string | undefined {
  try {
    return readTextFile(path, limitBytes);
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
