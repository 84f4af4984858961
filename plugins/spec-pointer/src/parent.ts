import { existsSync } from "node:fs";
import { findWorktree, readTextFile } from "@cuecard/files";
import { parentLine } from "./wording.ts";

/** Names the worktree that this work was started from. */
export const PARENT_VARIABLE = "CUECARD_PARENT";
/** Set by `dispatch` to the root of the project whose first prompt holds the parent's line already. */
export const TOLD_VARIABLE = "CUECARD_PARENT_TOLD";

/** The parent's worktree, and the line that tells of it. Undefined if `directory` is in no worktree. */
export function readParent(directory: string): { root: string; line: string } | undefined {
  const worktree = existsSync(directory) && findWorktree(directory);
  if (!worktree) return undefined;
  const head = readTextFile(`${worktree.gitDirectory}/HEAD`) ?? "";
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1];
  return { root: worktree.root, line: parentLine(worktree.root, branch ? `branch ${branch}` : "detached HEAD") };
}
