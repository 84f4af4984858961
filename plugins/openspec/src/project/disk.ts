import { type Dirent, readdirSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { errorCode, isMissing, readTextFile } from "@cuecard/files";

const LIMIT_BYTES = 4 * 1024 * 1024;

export function readText(path: string): string | undefined {
  return readTextFile(path, LIMIT_BYTES);
}

/** What is at `path`, following links. */
export function kindOf(path: string): "file" | "directory" | "other" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && (stats.isDirectory() ? "directory" : stats.isFile() ? "file" : "other");
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A directory's entries in a fixed order; none if it does not exist. */
export function entriesOf(directory: string): Dirent[] {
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
    entriesOf(join(directory, prefix)).flatMap((entry) => {
      const path = prefix + entry.name;
      if (entry.name.startsWith(".")) return [];
      if (entry.isDirectory()) return walk(`${path}/`);
      return entry.isFile() || kindOf(join(directory, path)) === "file" ? [path] : [];
    });
  return kindOf(directory) === "directory" ? walk("").sort() : [];
}

/** Whether `path` is `directory` or lies below it. */
export function isWithin(directory: string, path: string): boolean {
  const route = relative(directory, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
