import { existsSync } from "node:fs";
import { readTextFile } from "../text-file.ts";
import { findWorktree, type Worktree } from "../worktree.ts";

/** Names the worktree that this work was started from. */
export const PARENT_VARIABLE = "CUECARD_PARENT";
/** Set by `dispatch` to the root of the project whose first prompt holds the parent's line already. */
export const TOLD_VARIABLE = "CUECARD_PARENT_TOLD";

/** The parent's worktree, and the line that tells of it. Undefined if `directory` is in no worktree. */
export function readParent(directory: string): { root: string; line: string } | undefined {
  const worktree = existsSync(directory) && findWorktree(directory);
  if (!worktree) return undefined;
  const branch = readBranch(worktree);
  return { root: worktree.root, line: parentLine(worktree.root, branch ? `branch ${branch}` : "detached HEAD") };
}

function parentLine(worktree: string, branch: string): string {
  const quoteIfOdd = (text: string): string => (/\p{Cc}/u.test(text) ? JSON.stringify(text) : text);
  return (
    `This work was started from the worktree ${quoteIfOdd(worktree)} (${quoteIfOdd(branch)}). ` +
    "Its unmerged work is not in your tree: read it there, and change nothing there."
  );
}

/** Undefined for a detached HEAD. */
export function readBranch({ gitDirectory }: Worktree): string | undefined {
  return /^ref: refs\/heads\/(.+)/.exec(readTextFile(`${gitDirectory}/HEAD`) ?? "")?.[1];
}
