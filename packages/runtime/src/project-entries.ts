import { dirname, join } from "node:path";
import { findWorktree, readTextFile } from "@cuecard/files";
import type { HostDefinition } from "@cuecard/hosts";

/** Whether a file that these hosts may read for the project names cuecard. Only an event shows that it really runs. */
export function mayHaveOwnEntry(root: string, definitions: HostDefinition[]): boolean {
  const worktree = findWorktree(root);
  const places = new Set(worktree ? [root, worktree.root, dirname(worktree.commonDirectory)] : [root]);
  const files = definitions.flatMap(({ capabilities }) => capabilities.hookFiles);
  return [...places].some((place) => files.some((file) => namesCuecard(join(place, file))));
}

function namesCuecard(path: string): boolean {
  try {
    return readTextFile(path)?.includes("cuecard") === true;
  } catch {
    return false;
  }
}

/** Shared by all the copies of cuecard that a host has loaded. */
const LOADED = Symbol.for("cuecard.loadedProjectEntries");

/** The project entries that have been loaded into this process, each as its host's id and its directory. */
export function getLoadedEntries(): Set<string> {
  const shared = globalThis as { [LOADED]?: Set<string> };
  shared[LOADED] ??= new Set();
  return shared[LOADED];
}
