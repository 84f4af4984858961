import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { runGitSync } from "@cuecard/files";
import { fail } from "../messages.ts";
import { readKind } from "../project/disk.ts";

function git(env: Environment, directory: string, args: string[]): { output: string | undefined; complaint: string } {
  const { ok, stdout, stderr } = runGitSync(args, { cwd: directory, env });
  return { output: ok ? stdout.trim() : undefined, complaint: stderr.trim() };
}

/** Whether `root` is the top of a repository. A store inside another repository has none of its own. */
export function isRepository(root: string): boolean {
  return readKind(join(root, ".git")) !== undefined;
}

/** The output of a command that only looks; undefined if it fails or the store has no repository. */
export function askGit(env: Environment, root: string, ...args: string[]): string | undefined {
  return isRepository(root) ? git(env, root, args).output : undefined;
}

export function originUrl(env: Environment, root: string): string | undefined {
  return askGit(env, root, "remote", "get-url", "origin") || undefined;
}

/** The commits between the checkout and its upstream as last fetched; undefined where it has no upstream. */
export function measureDrift(env: Environment, root: string): { behind: number; ahead: number } | undefined {
  const counts = askGit(env, root, "rev-list", "--left-right", "--count", "@{upstream}...HEAD")?.split(/\s+/);
  return counts && { behind: Number(counts[0]), ahead: Number(counts[1]) };
}

export function initRepository(env: Environment, root: string): void {
  const { output, complaint } = git(env, root, ["init"]);
  if (output !== undefined) return;
  fail("store_git_init_failed", `git init failed: ${complaint}`, "Repair git, or pass --no-init-git.", "store.git");
}

/** Commits these paths alone, whatever else is staged. */
export function commitPaths(env: Environment, root: string, paths: string[], message: string): void {
  if (["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].some((name) => git(env, root, ["var", name]).output === undefined)) {
    const fix = "Set user.name and user.email with git config --global, or pass --no-init-git.";
    fail("store_git_identity_missing", "Git does not know who you are, so it cannot commit.", fix, "store.git");
  }
  for (const args of [["add"], ["commit", "-m", message]]) {
    const { output, complaint } = git(env, root, [...args, "--", ...paths]);
    if (output !== undefined) continue;
    git(env, root, ["rm", "-r", "--cached", "--force", "--ignore-unmatch", "--", ...paths]);
    const fix = "Remove the cause, or pass --no-init-git and commit by hand.";
    fail("store_git_commit_failed", `git ${args[0]} failed${complaint ? `: ${complaint}` : "."}`, fix, "store.git");
  }
}
