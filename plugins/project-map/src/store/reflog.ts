import { closeSync, openSync, readSync } from "node:fs";
import { findWorktree } from "@cuecard/files";
import { inspect } from "../disk.ts";

const MAX_READ_BYTES = 16_384;

function reflogPath(root: string): string {
  const worktree = findWorktree(root);
  return worktree ? `${worktree.gitDirectory}/logs/HEAD` : "";
}

/** The length of git's log of HEAD, which grows with each commit, checkout and pull. */
export function measureReflog(root: string): number {
  return inspect(reflogPath(root))?.size ?? 0;
}

/** Whether git has left another commit's files in the worktree since its log of HEAD was `bytes` long. */
export function hasCheckedOutSince(root: string, bytes: number): boolean {
  const path = reflogPath(root);
  const size = inspect(path)?.size ?? 0;
  if (size <= bytes) return false;
  const added = Buffer.alloc(Math.min(size - bytes, MAX_READ_BYTES));
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, added, 0, added.length, size - added.length);
  } finally {
    closeSync(descriptor);
  }
  const entries = added.toString("latin1").trimEnd();
  const [from] = entries.split(" ", 1);
  const [, to] = entries.slice(entries.lastIndexOf("\n") + 1).split(" ", 2);
  const isBack = from === to && added.length === size - bytes && !entries.includes("\tcommit");
  if (isBack) return false;
  // A commit moves HEAD and no file; a new branch moves neither.
  return /^([0-9a-f]{40,}) (?!\1)[^\t\n]*\t(?!commit)/m.test(entries);
}
