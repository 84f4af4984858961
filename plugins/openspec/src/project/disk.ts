import { type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { errorCode, isMissing, readTextFile } from "@cuecard/files";

const LIMIT_BYTES = 4 * 1024 * 1024;

export function readText(path: string): string | undefined {
  return readTextFile(path, LIMIT_BYTES);
}

/** What is at `path`, following links. */
export function readKind(path: string): "file" | "directory" | "other" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? "directory" : stats.isFile() ? "file" : "other");
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A directory's entries in a fixed order; none if it does not exist. */
export function readEntries(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  }
}

/** The files below `directory` as sorted relative paths, leaving out dot names and linked directories. */
export function filesBelow(directory: string): string[] {
  const walk = (prefix: string): string[] =>
    readEntries(join(directory, prefix)).flatMap((entry) => {
      const path = prefix + entry.name;
      if (entry.name.startsWith(".")) return [];
      if (entry.isDirectory()) return walk(`${path}/`);
      return entry.isFile() || readKind(join(directory, path)) === "file" ? [path] : [];
    });
  return readKind(directory) === "directory" ? walk("").sort() : [];
}
