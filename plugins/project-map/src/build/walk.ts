import { type Dirent, readdirSync } from "node:fs";
import ignore, { type Ignore } from "ignore";
import { inspect, readIfPossible } from "../disk.ts";
import { below, childOf, parentOf } from "../paths.ts";
import { absolute } from "../store/layout.ts";

/** Takes a path from the root, with a slash after a directory. */
export type Matcher = (path: string) => boolean;

const NEVER_ENTERED = new Set([".git", ".cuecard", "node_modules"]);

export function matcherOf(patterns: string[]): Matcher {
  const rules = ignore({ allowRelativePaths: true }).add(patterns);
  return (path) => rules.ignores(path);
}

/** Whether the .gitignore files above a path leave it out. The nearest that speaks of it decides. */
export function gitignoreMatcher(root: string): Matcher {
  const loaded = new Map<string, Ignore | undefined>();
  const rulesIn = (directory: string): Ignore | undefined => {
    if (!loaded.has(directory)) {
      const text = readIfPossible(`${absolute(root, directory)}/.gitignore`);
      loaded.set(directory, text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined);
    }
    return loaded.get(directory);
  };
  return (path) => {
    for (let directory = parentOf(path.replace(/\/$/, "")); ; directory = parentOf(directory)) {
      const verdict = rulesIn(directory)?.test(below(directory, path));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
      if (directory === ".") return false;
    }
  };
}

/** What git would list, for a folder where git cannot: a nested repository is named, with a slash, and not entered. */
export function walk(root: string): string[] {
  const isIgnored = gitignoreMatcher(root);
  const paths: string[] = [];
  const pending = ["."];
  for (const directory of pending) {
    for (const entry of entriesOf(absolute(root, directory))) {
      const path = childOf(directory, entry.name);
      if (NEVER_ENTERED.has(entry.name) || isIgnored(entry.isDirectory() ? `${path}/` : path)) continue;
      if (entry.isFile() || entry.isSymbolicLink()) paths.push(path);
      else if (entry.isDirectory() && inspect(`${root}/${path}/.git`)) paths.push(`${path}/`);
      else if (entry.isDirectory()) pending.push(path);
    }
  }
  return paths;
}

function entriesOf(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch {
    return [];
  }
}
