import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { anchorOf, type Matcher } from "./matcher.ts";
import { isWithin } from "./paths.ts";
import { isException, type Pattern } from "./patterns.ts";

const MAX_ENTRIES = 50_000;

// Installed or generated, and often huge. A stray `.env` in a dependency is not what the user protects.
const NOT_SEARCHED = new Set(["node_modules", ".git", ".venv", "venv", "__pycache__", ".next", ".turbo", ".cache"]);

/** The result of a search that reached its limit before it found anything. */
export const TOO_MANY_FILES = Symbol("too many files");

/** A protected path inside the absolute directory `tree`, relative to the root. */
export function findProtected(
  tree: string,
  root: string,
  patterns: Pattern[],
  match: Matcher,
): string | typeof TOO_MANY_FILES | undefined {
  const queue = [];
  for (const entry of patterns) {
    const anchor = anchorOf(entry);
    const path = resolve(root, anchor ?? ".");
    if (anchor === undefined || !isWithin(path, tree) || !existsSync(path)) continue;
    if (match(anchor)) return anchor;
    queue.push(path);
  }
  // A pattern that is tied to another directory can match nothing here.
  const mayMatch = patterns.some(
    (entry) => !isException(entry) && isWithin(tree, resolve(root, anchorOf(entry) ?? ".")),
  );
  if (isWithin(root, tree)) queue.push(...(patterns.length > 0 ? [root] : []));
  else if (mayMatch && isWithin(tree, root) && !tree.split(/[\\/]/).slice(root.split(/[\\/]/).length).some(isSkipped))
    queue.push(tree);

  let seen = 0;
  for (const directory of queue) {
    const prefix = directory === root ? "" : `${relative(root, directory).replaceAll("\\", "/")}/`;
    for (const entry of entriesOf(directory)) {
      if (match(prefix + entry.name + (entry.isDirectory() ? "/" : ""))) return prefix + entry.name;
      if (++seen > MAX_ENTRIES) return TOO_MANY_FILES;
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
