import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { hashText } from "@cuecard/core";
import { findWorktree, relativePath, type Worktree } from "@cuecard/files";

export const STATE_DIRECTORY = ".cuecard";

/** In a clone's state directory: the absolute root of the project that it belongs to. */
export const ROOT_FILE = "root";

export const isLinked = ({ gitDirectory, commonDirectory }: Worktree): boolean => gitDirectory !== commonDirectory;

/** The directory in the main checkout that matches `directory` of a linked worktree. */
export function findInMainCheckout(directory: string): string | undefined {
  const worktree = findWorktree(directory);
  if (!worktree || !isLinked(worktree) || basename(worktree.commonDirectory) !== ".git") return undefined;
  return join(dirname(worktree.commonDirectory), relativePath(worktree.root, directory));
}

const cloneStateParent = ({ commonDirectory }: Worktree): string => join(commonDirectory, "cuecard", "state");

/**
 * A project's directory inside git's own, which outlives `git clean` and the removal of a worktree. It holds a backup
 * of `.cuecard/`, or all the state where that cannot be used. Undefined outside a repository.
 */
export function findCloneState(root: string): string | undefined {
  const worktree = findWorktree(root);
  if (!worktree) return undefined;
  const folder = relativePath(worktree.root, root);
  return join(cloneStateParent(worktree), nameWorktree(worktree) + (folder ? `.${hashText(folder)}` : ""));
}

/** Holds what all the clone's worktrees share, such as the blocks of `inject --all`. Undefined outside a repository. */
export function findSharedState(root: string): string | undefined {
  const worktree = findWorktree(root);
  return worktree && join(worktree.commonDirectory, "cuecard", "shared");
}

/** git gives a removed worktree's name to the next, so the time that it was made is part of ours. */
function nameWorktree(worktree: Worktree): string {
  if (!isLinked(worktree)) return "main";
  const madeAt = statSync(join(worktree.gitDirectory, "commondir"), { throwIfNoEntry: false })?.mtimeMs;
  return `${basename(worktree.gitDirectory)}-${hashText(String(madeAt))}`;
}

export interface CloneState {
  directory: string;
  root: string;
  /** Whether its worktree has been removed. */
  isRemoved: boolean;
}

/** The state directories of all the projects in the clone around `directory`, those of removed worktrees too. */
export function listCloneStates(directory: string): CloneState[] {
  const worktree = findWorktree(directory);
  const parent = worktree && cloneStateParent(worktree);
  if (!parent || !statSync(parent, { throwIfNoEntry: false })) return [];
  return readdirSync(parent).flatMap((name) => {
    const path = join(parent, name);
    try {
      const root = readFileSync(join(path, ROOT_FILE), "utf8");
      return [
        {
          directory: path,
          root,
          isRemoved: !statSync(root, { throwIfNoEntry: false }) || findCloneState(root) !== path,
        },
      ];
    } catch {
      return []; // It is not a project's.
    }
  });
}
