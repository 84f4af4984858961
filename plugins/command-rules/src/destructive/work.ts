import { resolve } from "node:path";
import { findWorktree, realPath } from "@cuecard/files";
import type { Git } from "./git.ts";

/** A file with content that no commit holds. */
export interface Work {
  /** Absolute. */
  path: string;
  /** The index differs from the last commit. */
  isStaged: boolean;
  /** The file differs from the index. */
  isUnstaged: boolean;
  isUntracked: boolean;
  /** The last commit has no such file. */
  isNew: boolean;
  isConflicted: boolean;
}

/** Made by tools, and no work even where a project forgets to ignore it. */
export const LITTER: RegExp =
  /(^|[\\/])(node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.DS_Store|Thumbs\.db)([\\/]|$)|\.pyc$/;

/** The top directory of the checkout that holds `directory`, with links resolved. */
export function findCheckout(directory: string): string | undefined {
  return findWorktree(realPath(directory))?.root;
}

/** The uncommitted work that pathspecs select, or with none all of it. A deleted file has no content to lose. */
export function readWork(git: Git, cwd: string, pathspecs: string[]): Work[] {
  const checkout = findCheckout(cwd);
  if (checkout === undefined) return [];
  const args = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", ...pathspecs];
  const entries = git.read(cwd, args).split("\0").filter(Boolean);
  return entries.flatMap((entry): Work[] => {
    const [index = "", file = "", name] = [entry[0], entry[1], entry.slice(3)];
    const work = {
      path: resolve(checkout, name),
      isStaged: "MATU".includes(index),
      isUnstaged: "MATU".includes(file),
      isUntracked: index === "?" && !LITTER.test(name),
      isNew: "A?".includes(index) || file === "A",
      isConflicted: /U|AA/.test(index + file),
    };
    return isAtStake(work) ? [work] : [];
  });
}

export function isAtStake(work: Work): boolean {
  return work.isStaged || work.isUnstaged || work.isUntracked;
}
