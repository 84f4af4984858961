import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Action, FullProjectContext } from "@cuecard/core";
import { findWorktree, isWithin } from "@cuecard/files";

/** The absolute paths of the files that keep the guards running: cuecard's own, and every host's hook files. */
export function listOwnFiles(action: Action, context: FullProjectContext<unknown>): string[] {
  const hookFiles = context.hosts.flatMap((host) => host.hookFiles);
  const paths = [...context.ownPaths(), ...hookFiles].map((path) => resolve(context.root, path));
  // Most of these files do not exist, and a thrown error costs more than a second call.
  const resolved = paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path));
  const files = [...new Set([...paths, ...resolved])];
  // The files of a worktree guard only that worktree, so they may go with it.
  return removesOtherWorktree(action, context) ? files.filter((file) => !isWithin(context.root, file)) : files;
}

/** Whether the project is a linked worktree that a call removes whole, from outside it. */
function removesOtherWorktree({ deletes }: Action, { root, cwd }: FullProjectContext<unknown>): boolean {
  if (!deletes?.includes(".") || isWithin(root, cwd)) return false;
  const worktree = findWorktree(root);
  return worktree !== undefined && worktree.gitDirectory !== worktree.commonDirectory;
}
