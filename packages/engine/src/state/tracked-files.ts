import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { findWorktree, readCache, runGitSync, stampOf, writeCache } from "@cuecard/files";
import { CONFIG_FILE, LOCAL_CONFIG_FILE } from "../config/file-names.ts";
import { findCloneState, STATE_DIRECTORY } from "./directories.ts";

const NAMES = [CONFIG_FILE, LOCAL_CONFIG_FILE, STATE_DIRECTORY];
const GIT_LIMIT_MS = 3000;
const MOST_REMEMBERED = 64;

const remembered = new Map<string, { stamp: string; tracked: string[] }>();

/**
 * Whether git tracks the config, the local config, or anything in the state directory. What it tracks came with the
 * repository, and is not the user's word. git is asked only when its index has changed.
 */
export function isTracked(root: string, name: string, env: Environment): boolean {
  const worktree = findWorktree(root);
  const stamp = worktree ? stampOf(join(worktree.gitDirectory, "index")) : "";
  if (stamp === "") return false;
  let known = remembered.get(root);
  if (known?.stamp !== stamp) {
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    known = { stamp, tracked: findTracked(root, stamp, env) };
    remembered.set(root, known);
  }
  return known.tracked.includes(name);
}

function findTracked(root: string, stamp: string, env: Environment): string[] {
  // The answer is kept where a repository cannot put a file.
  const directory = findCloneState(root) ?? "";
  const cachePath = join(directory, "tracked.json");
  const cached = readCache<string[]>(cachePath, stamp);
  if (cached) return cached;

  const patterns = NAMES.map((name) => `:(icase)${name}`);
  const { ok, stdout } = runGitSync(["ls-files", "-z", "--", ...patterns], { cwd: root, env, timeoutMs: GIT_LIMIT_MS });
  const firstParts = stdout.split("\0").map((path) => path.split("/")[0]?.toLowerCase());
  const tracked = NAMES.filter((name) => firstParts.includes(name));
  if (ok && existsSync(directory)) writeCache(cachePath, stamp, tracked);
  return tracked;
}
