import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/**
 * The files that Cline may read in place of one that is missing: those whose names differ from it only in their kind of
 * space or apostrophe, or in how their accents are encoded.
 */
export function findLookalikes(path: string, cwd: string): string[] {
  const absolute = resolve(cwd, path);
  if (existsSync(absolute)) return [];
  const parent = dirname(absolute);
  const encodings = [parent, parent.normalize("NFD")];
  const directories = new Set(encodings.flatMap((directory) => [directory, directory.replaceAll("'", "\u2019")]));
  const wanted = toPlainName(basename(absolute));
  return [...directories].flatMap((directory) => {
    const names = listNames(directory).filter((name) => toPlainName(name) === wanted);
    return names.map((name) => join(directory, name));
  });
}

function toPlainName(name: string): string {
  return name
    .normalize("NFC")
    .replace(/\p{Zs}/gu, " ")
    .replaceAll("\u2019", "'");
}

function listNames(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch {
    return [];
  }
}
