import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fail } from "../messages.ts";
import { kindOf } from "../project/disk.ts";

function git(directory: string, args: string[]): { output: string | undefined; complaint: string } {
  // Inside a git hook, these would send every command to the hook's repository.
  const { GIT_DIR: _directory, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...inherited } = process.env;
  const env = { ...inherited, GIT_OPTIONAL_LOCKS: "0" };
  const { status, stdout, stderr, error } = spawnSync("git", args, {
    cwd: directory,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return { output: status === 0 ? stdout.trim() : undefined, complaint: error?.message ?? stderr.trim() };
}

/** Whether `root` is the top of a repository. A store inside another repository has none of its own. */
export function isRepository(root: string): boolean {
  return kindOf(join(root, ".git")) !== undefined;
}

/** The output of a command that only looks; undefined if it fails or the store has no repository. */
export function askGit(root: string, ...args: string[]): string | undefined {
  return isRepository(root) ? git(root, args).output : undefined;
}

export function originUrl(root: string): string | undefined {
  return askGit(root, "remote", "get-url", "origin") || undefined;
}

/** The commits between the checkout and its upstream as last fetched; undefined where it has no upstream. */
export function driftOf(root: string): { behind: number; ahead: number } | undefined {
  const counts = askGit(root, "rev-list", "--left-right", "--count", "@{upstream}...HEAD")?.split(/\s+/);
  return counts && { behind: Number(counts[0]), ahead: Number(counts[1]) };
}

export function initRepository(root: string): void {
  const { output, complaint } = git(root, ["init"]);
  if (output !== undefined) return;
  fail("store_git_init_failed", `git init failed: ${complaint}`, "Repair git, or pass --no-init-git.", "store.git");
}

/** Commits these paths alone, whatever else is staged. */
export function commitPaths(root: string, paths: string[], message: string): void {
  if (["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].some((name) => git(root, ["var", name]).output === undefined)) {
    const fix = "Set user.name and user.email with git config --global, or pass --no-init-git.";
    fail("store_git_identity_missing", "Git does not know who you are, so it cannot commit.", fix, "store.git");
  }
  for (const args of [["add"], ["commit", "-m", message]]) {
    const { output, complaint } = git(root, [...args, "--", ...paths]);
    if (output !== undefined) continue;
    git(root, ["rm", "-r", "--cached", "--force", "--ignore-unmatch", "--", ...paths]);
    const fix = "Remove the cause, or pass --no-init-git and commit by hand.";
    fail("store_git_commit_failed", `git ${args[0]} failed${complaint ? `: ${complaint}` : "."}`, fix, "store.git");
  }
}
