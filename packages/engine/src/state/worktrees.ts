import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Environment, OtherWorktree } from "@cuecard/core";
import { findWorktree, realPath, relativePath } from "@cuecard/files";
import { chooseStateDirectory } from "./choose-directory.ts";
import { findCloneState, findInMainCheckout, listCloneStates } from "./directories.ts";
import { openPluginData } from "./formats.ts";
import { fileStore } from "./store.ts";
import { Transaction } from "./transaction.ts";

/** Where another project of the clone keeps its state. */
export interface WorktreeState extends Omit<OtherWorktree, "value"> {
  stateDirectory: string;
}

/** The part of a project that its neighbours are found by. One whose state is in memory has none. */
interface Origin {
  root: string;
  stateDirectory: string | undefined;
  env: Environment;
}

/** The clone's other projects that have state, those of removed worktrees too. */
export function listOtherWorktrees({ root: own, stateDirectory, env }: Origin): WorktreeState[] {
  if (!stateDirectory) return [];
  const known = listCloneStates(own);
  // A worktree in which only sandboxed commands have written is not known to the clone's directory yet.
  const roots = new Set([...known.filter(({ isRemoved }) => !isRemoved).map(({ root }) => root), ...listSiblings(own)]);
  roots.delete(own);
  const present = [...roots].sort().map((root) => ({
    id: basename(findCloneState(root) ?? root),
    root,
    isRemoved: false,
    stateDirectory: chooseStateDirectory(root, false, env).directory,
  }));
  // A worktree that was moved looks removed until its next write.
  const removed = known
    .filter(({ isRemoved }) => isRemoved)
    .map(({ directory, root }) => ({ id: basename(directory), root, isRemoved: true, stateDirectory: directory }))
    .filter(({ id }) => id !== basename(findCloneState(own) ?? own) && !present.some((each) => each.id === id));
  return [...present, ...removed].filter((each) => existsSync(each.stateDirectory));
}

/** The directory that matches `root` in each worktree that git knows. */
function listSiblings(root: string): string[] {
  const worktree = findWorktree(root);
  if (!worktree) return [];
  const parent = join(worktree.commonDirectory, "worktrees");
  const links = (existsSync(parent) ? readdirSync(parent) : []).map((name) => join(parent, name, "gitdir"));
  const linked = links
    .filter((link) => existsSync(link))
    .map((link) => dirname(resolve(dirname(link), readFileSync(link, "utf8").trim())))
    .map((top) => join(top, relativePath(worktree.root, root)));
  const isInClone = (path: string): boolean =>
    existsSync(path) && findWorktree(path)?.commonDirectory === worktree.commonDirectory;
  return [findInMainCheckout(root) ?? root, ...linked].filter(isInClone).map((path) => realPath(path));
}

export function readOtherWorktrees(origin: Origin, plugin: string): OtherWorktree[] {
  return listOtherWorktrees(origin).flatMap(({ stateDirectory, ...worktree }) => {
    const { value } = openPluginData(new Transaction(fileStore(stateDirectory)), plugin);
    return value === undefined ? [] : [{ ...worktree, value }];
  });
}
