import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { FullProjectContext } from "@cuecard/core";
import { findWorktree, runGitSync } from "@cuecard/files";

/** The branch that is checked out. Undefined outside git and on a detached HEAD. */
export function readBranch({ root, env }: FullProjectContext<unknown>): string | undefined {
  const branch = /^ref: refs\/heads\/(.+)/.exec(readHeadFile(root))?.[1];
  // A repository that keeps its refs in a reftable has only this placeholder in the file.
  if (branch !== ".invalid") return branch;
  return runGitSync(["branch", "--show-current"], { cwd: root, env, timeoutMs: 1000 }).stdout.trim() || undefined;
}

function readHeadFile(root: string): string {
  try {
    const worktree = findWorktree(root);
    return worktree ? readFileSync(join(worktree.gitDirectory, "HEAD"), "utf8") : "";
  } catch {
    return "";
  }
}
