import { existsSync, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { findWorktree, isWithin, readTextFile, realPath, relativePath } from "@cuecard/files";

/** An absolute path as plugins give it: from the root where it lies inside. */
export function showPath(path: string, root: string): string {
  return isWithin(root, path) ? relativePath(root, path) || "." : path;
}

/** A test of whether an absolute path is one of `paths`, or lies under one. */
export function createCoverTest(paths: string[]): (path: string) => boolean {
  const covering = new Set(paths);
  const isCovered = (path: string): boolean =>
    covering.has(path) || (dirname(path) !== path && isCovered(dirname(path)));
  return isCovered;
}

/** The linked worktrees of the clone that holds `directory`, found without starting git. */
export function listLinkedWorktrees(directory: string): string[] {
  const common = findWorktree(directory)?.commonDirectory;
  const registry = common && join(common, "worktrees");
  if (!registry || !existsSync(registry)) return [];
  return readdirSync(registry).flatMap((name) => {
    const pointer = readTextFile(join(registry, name, "gitdir"))?.trim();
    const dotGit = pointer && resolve(registry, name, pointer);
    return dotGit && existsSync(dotGit) ? [realPath(dirname(dotGit))] : [];
  });
}
