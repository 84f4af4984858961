import { resolve } from "node:path";
import { type Action, oneLine, type Verdict } from "@cuecard/core";
import ignore from "ignore";
import { createMatcher, type Matcher } from "./matcher.ts";
import type { Pattern } from "./patterns.ts";
import { findProtected, TOO_MANY_FILES } from "./tree-search.ts";

/**
 * Asks where a command may change a protected file that the action does not list. It never denies, since it cannot be
 * sure. `unsearched` are the directories that are written whole and were too large to search.
 */
export function judgeUnlistedWrites(
  action: Action,
  unsearched: string[],
  root: string,
  patterns: Pattern[],
): Verdict | undefined {
  if (unsearched.length > 0) return askAboutSize(unsearched);
  for (const { paths, names } of action.unlistedWrites ?? []) {
    const match = narrowToNames(createMatcher(patterns), names);
    for (const path of paths) {
      const found = match(path) ? path : findProtected(resolve(root, path), root, patterns, match);
      if (found === TOO_MANY_FILES) return askAboutSize([path]);
      if (found === undefined) continue;
      const pattern = match(found) ?? match(`${found}/`);
      const reason = `${oneLine(found, 200)} is protected by the pattern ${oneLine(pattern?.pattern ?? "")}, and this command may reach it. Name the files to change, or leave the decision to the user.`;
      return { decision: "ask", reason, paths: [found] };
    }
  }
  return undefined;
}

function askAboutSize(directories: string[]): Verdict {
  const reason = `${oneLine(directories.join(", "), 200)} holds too many files to check for protected ones. Changing it is the user's decision.`;
  return { decision: "ask", reason, paths: directories };
}

function narrowToNames(match: Matcher, names: string[] | undefined): Matcher {
  if (!names) return match;
  const rules = ignore().add(names);
  return (path) => {
    const pattern = match(path);
    return pattern && ignore.isPathValid(path) && rules.ignores(path) ? pattern : undefined;
  };
}
