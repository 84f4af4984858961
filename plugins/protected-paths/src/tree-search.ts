import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { isWithin, relativePath } from "@cuecard/files";
import { fold } from "./fold.ts";
import { findAnchor } from "./matcher.ts";
import { isException } from "./patterns.ts";
import type { Protection } from "./protection.ts";

const MAX_ENTRIES = 50_000;

// Installed or generated, and often huge. A stray `.env` in a dependency is not what the user protects.
const NOT_SEARCHED = new Set(["node_modules", ".git", ".venv", "venv", "__pycache__", ".next", ".turbo", ".cache"]);

/** Thrown when a directory is too large to search. The message is its path from the root. */
export class SearchCutShort extends Error {}

/** Yields the protected paths inside the absolute directory `tree`, nearest first and relative to the root. */
export function* findProtected(tree: string, protection: Protection, maxEntries = MAX_ENTRIES): Generator<string> {
  const { root, patterns, match, deadline } = protection;
  const holds = (directory: string, path: string): boolean => isWithin(fold(directory), fold(path));
  const anchors = patterns.filter((entry) => !isException(entry)).map(findAnchor);

  const queue = new Set<string>();
  for (const anchor of anchors.filter((each) => each !== undefined)) {
    const path = resolve(root, anchor);
    if (holds(path, tree) && !holds(tree, path)) queue.add(tree);
    if (!holds(tree, path) || !existsSync(path)) continue;
    if (match(anchor)) yield anchor;
    queue.add(path);
  }
  if (anchors.includes(undefined)) {
    if (holds(tree, root)) queue.add(root);
    else if (holds(root, tree) && !isSkipped(relativePath(root, tree))) queue.add(tree);
  }

  let seen = 0;
  for (const directory of queue) {
    const prefix = directory === root ? "" : `${relativePath(root, directory)}/`;
    for (const entry of readEntries(directory)) {
      const isDirectory = entry.isDirectory();
      if (match(prefix + entry.name + (isDirectory ? "/" : ""))) yield prefix + entry.name;
      if (isDirectory && !NOT_SEARCHED.has(entry.name)) queue.add(join(directory, entry.name));
      seen++;
    }
    if (seen > maxEntries || performance.now() > deadline) throw new SearchCutShort(relativePath(root, tree) || ".");
  }
}

/** Whether a path from the root lies in a directory that is not searched. */
export function isSkipped(path: string): boolean {
  return path.split("/").some((name) => NOT_SEARCHED.has(name));
}

function readEntries(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}
