import { readFileSync } from "node:fs";
import { join } from "node:path";
import { bm25 } from "../bm25.ts";

/** Lower-case words, with identifiers split at humps and underscores. */
function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** The baseline, over source files. Gives every path, best first. */
export function plainBm25(root: string, paths: string[]): (query: string) => string[] {
  const search = bm25(new Map(paths.map((path) => [path, readFileSync(join(root, path), "utf8")])), wordsOf);
  return (query) => search(query).map(({ path }) => path);
}
