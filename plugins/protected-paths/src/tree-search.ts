import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { anchorOf, type Matcher } from "./matcher.ts";
import { isWithin } from "./paths.ts";
import type { Pattern } from "./patterns.ts";

const MAX_ENTRIES = 20_000;

// Installed or generated, and often huge. A stray `.env` in a dependency is not what the user protects.
const NOT_SEARCHED = new Set(["node_modules", ".git", ".venv", "venv", "__pycache__", ".next", ".turbo", ".cache"]);

/** A protected path inside the absolute directory `tree`, relative to the root. */
export function findProtected(tree: string, root: string, patterns: Pattern[], match: Matcher): string | undefined {
  const queue = [];
  for (const entry of patterns) {
    const anchor = anchorOf(entry);
    const path = resolve(root, anchor ?? ".");
    if (anchor === undefined || !isWithin(path, tree) || !existsSync(path)) continue;
    if (match(anchor)) return anchor;
    queue.push(path);
  }
  if (isWithin(root, tree)) queue.push(root);
  else if (isWithin(tree, root) && !tree.split(/[\\/]/).slice(root.split(/[\\/]/).length).some(isSkipped))
    queue.push(tree);

  let seen = 0;
  for (const directory of queue) {
    const prefix = directory === root ? "" : `${relative(root, directory).replaceAll("\\", "/")}/`;
    for (const entry of entriesOf(directory)) {
      if (match(prefix + entry.name + (entry.isDirectory() ? "/" : ""))) return prefix + entry.name;
      if (++seen > MAX_ENTRIES) return undefined;
      if (entry.isDirectory() && !isSkipped(entry.name)) queue.push(join(directory, entry.name));
    }
  }
  return undefined;
}

function isSkipped(name: string): boolean {
  return NOT_SEARCHED.has(name);
}

function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}
