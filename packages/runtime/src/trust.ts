import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Environment, hashText } from "@cuecard/core";
import { findWorktree, realPath, writeFileAtomic } from "@cuecard/files";
import { globalDirectory } from "./global-directory.ts";

// Trust is a record in the user's home. It names a random id that is kept in the clone, so that another repository
// which is later cloned to the same path does not inherit it.

function findPaths(root: string, env: Environment): { clone: string; record: string; id: string } | undefined {
  const worktree = findWorktree(root);
  if (!worktree) return undefined;
  const clone = realPath(worktree.commonDirectory);
  return { clone, record: join(globalDirectory(env), "trusted", hashText(clone)), id: join(clone, "cuecard", "id") };
}

/** Whether the user lets the global entries run the plugin code of the clone around `root`. */
export function isCloneTrusted(root: string, env: Environment): boolean {
  const paths = findPaths(root, env);
  try {
    return paths !== undefined && readFileSync(paths.record, "utf8") === `${paths.clone}\n${readFileSync(paths.id)}`;
  } catch {
    return false;
  }
}

/** Does nothing outside a repository. Throws if a file cannot be written. */
export function trustClone(root: string, env: Environment): void {
  const paths = findPaths(root, env);
  if (!paths || isCloneTrusted(root, env)) return;
  const id = `${crypto.randomUUID()}\n`;
  writeFileAtomic(paths.record, `${paths.clone}\n${id}`);
  writeFileAtomic(paths.id, id);
}

export function distrustClone(root: string, env: Environment): void {
  const paths = findPaths(root, env);
  if (paths) rmSync(paths.record, { force: true });
}

/** Makes the CLI withhold a repository's code as the global entries do. Commands that they name or start have it. */
export const TRUSTED_ONLY_OPTION = "--trusted-only";

/** The same, for the programs that plugins start. */
export const TRUSTED_ONLY_VARIABLE = "CUECARD_TRUSTED_ONLY";
