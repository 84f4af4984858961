import { statSync } from "node:fs";
import { resolve } from "node:path";
import { runInNewContext } from "node:vm";
import type { ContentSearch } from "@cuecard/core";
import { readTextFile, realPath, relativePath, runGitSync } from "@cuecard/files";
import ignore from "ignore";
import { isException } from "../patterns.ts";
import type { Protection } from "../protection.ts";
import { findProtected, SearchCutShort } from "../tree-search.ts";

const MATCH_LIMIT_MS = 100;
const MAX_FOUND = 10;

/** The secret files of which a search would print a line. A directory too large to look through joins `unchecked`. */
export function findSearchedSecrets(search: ContentSearch, secrets: Protection, unchecked: string[]): string[] {
  const coversOnlyHidden = secrets.patterns.every(
    (entry) => isException(entry) || /(^|\/)\.[^/]+$/.test(entry.pattern),
  );
  const directory = realPath(search.directory);
  const startsInSecret = secrets.match(`${relativePath(secrets.root, directory)}/`) !== undefined;
  if (search.skipsHidden && coversOnlyHidden && !startsInSecret) return [];

  const isSelected = createNameTest(search);
  const found: string[] = [];
  try {
    for (const path of findProtected(directory, secrets, Number.POSITIVE_INFINITY)) {
      const absolute = resolve(secrets.root, path);
      if (!isSelected(relativePath(directory, absolute)) || !hasMatch(absolute, search)) continue;
      if (search.skipsIgnored && isIgnored(absolute, directory, secrets)) continue;
      if (found.push(path) >= MAX_FOUND) break;
    }
  } catch (error) {
    if (!(error instanceof SearchCutShort)) throw error;
    unchecked.push(error.message);
  }
  return found;
}

function createNameTest({ include, exclude, skipsHidden }: ContentSearch): (path: string) => boolean {
  const included = ignore({ allowRelativePaths: true }).add(include);
  const excluded = ignore({ allowRelativePaths: true, ignorecase: false }).add(exclude);
  return (path) => {
    if (path === "" || (skipsHidden && /(^|\/)\./.test(path))) return false;
    return (include.length === 0 || included.ignores(path)) && !excluded.ignores(path);
  };
}

/** A search that is sent into an ignored directory does look at its files. */
function isIgnored(path: string, directory: string, secrets: Protection): boolean {
  const check = (name: string): boolean =>
    runGitSync(["check-ignore", "--quiet", name], secrets.gitOptions(secrets.root)).ok;
  return check(path) && (directory === secrets.root || !check(directory));
}

/** A file that cannot be read, or an expression that cannot be run in time, is taken to match. */
function hasMatch(path: string, { pattern, ignoresCase }: ContentSearch): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    if (pattern === undefined) return true;
    const lines = readTextFile(path)?.split("\n") ?? [];
    const expression = new RegExp(pattern, ignoresCase ? "i" : "");
    // The expression is the agent's, and may backtrack without end.
    const test = "lines.some((line) => expression.test(line))";
    return runInNewContext(test, { lines, expression }, { timeout: MATCH_LIMIT_MS }) === true;
  } catch {
    return true;
  }
}
