import { resolve } from "node:path";
import { type Action, oneLine, type Verdict } from "@cuecard/core";
import ignore from "ignore";
import type { Matcher } from "../matcher.ts";
import type { Protection } from "../protection.ts";
import { findProtected, SearchCutShort } from "../tree-search.ts";

/** Asks where a command may change a protected file that the action does not list. It never denies, since it cannot be sure. */
export function judgeUnlistedWrites(action: Action, protection: Protection): Verdict | undefined {
  for (const { paths, names } of action.unlistedWrites ?? []) {
    const match = narrowToNames(protection.match, names);
    for (const path of paths) {
      try {
        const [found] = match(path) ? [path] : findProtected(resolve(protection.root, path), { ...protection, match });
        if (found === undefined) continue;
        const pattern = match(found) ?? match(`${found}/`);
        const reason = `${oneLine(found, 200)} is protected by the pattern ${oneLine(pattern?.pattern ?? "")}, and this command may reach it. Name the files to change, or leave the decision to the user.`;
        return { decision: "ask", reason, paths: [found] };
      } catch (error) {
        if (error instanceof SearchCutShort) return askAboutSize([path]);
        throw error;
      }
    }
  }
  return undefined;
}

export function askAboutSize(directories: string[]): Verdict {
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
