import { basename, dirname, join, relative, resolve } from "node:path";
import { findWorktree } from "@cuecard/files";
import { inspect, namesIn, readIfPossible } from "../disk.ts";
import { headPath, type Layout, layoutOf } from "./layout.ts";

/** The latest map that another worktree of the same clone has for this project. */
export function findSiblingMap(root: string): Layout | undefined {
  const worktree = findWorktree(root);
  if (!worktree) return undefined;
  const { commonDirectory } = worktree;
  const linked = namesIn(`${commonDirectory}/worktrees`).flatMap((name) => {
    const own = join(commonDirectory, "worktrees", name);
    const dotGit = readIfPossible(join(own, "gitdir"))?.trim();
    return dotGit ? dirname(resolve(own, dotGit)) : [];
  });
  const main = basename(commonDirectory) === ".git" ? [dirname(commonDirectory)] : [];
  const maps = [...main, ...linked]
    .filter((top) => top !== worktree.root)
    .map((top) => layoutOf({ root: join(top, relative(worktree.root, root)) }))
    .map((layout) => ({ layout, madeAt: inspect(headPath(layout))?.mtimeMs ?? 0 }))
    .filter(({ madeAt }) => madeAt > 0);
  return maps.sort((left, right) => right.madeAt - left.madeAt)[0]?.layout;
}
