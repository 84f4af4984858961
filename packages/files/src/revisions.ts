import { DiagnosticError, type Environment } from "@cuecard/core";
import { runGitSync } from "./git.ts";

/** Where git is run, and with which environment. */
export interface Checkout {
  root: string;
  env: Environment;
}

/** What git prints, without the last line end. A failure throws `spec_git_failed`. */
export function requireGit({ root, env }: Checkout, ...args: string[]): string {
  const { ok, stdout, stderr } = runGitSync(args, { cwd: root, env });
  if (ok) return stdout.replace(/\r?\n$/, "");
  const fix = "Run it in a git repository, with git on PATH.";
  throw new DiagnosticError({ code: "spec_git_failed", message: `git ${args[0]} failed: ${stderr.trim()}`, fix });
}

/** What git prints, or undefined if it fails. */
export function tryGit({ root, env }: Checkout, ...args: string[]): string | undefined {
  const { ok, stdout } = runGitSync(args, { cwd: root, env });
  return ok ? stdout.trim() : undefined;
}

export function resolveCommit(checkout: Checkout, revision: string): string | undefined {
  if (revision.startsWith("-")) return undefined;
  return tryGit(checkout, "rev-parse", "--verify", "--quiet", `${revision}^{commit}`);
}

/** The clone's first worktree, and its branch unless it is detached. */
export function mainCheckout(checkout: Checkout): { path: string; branch: string | undefined } {
  const [first = ""] = requireGit(checkout, "worktree", "list", "--porcelain").split("\n\n");
  return {
    path: /^worktree (.*)/.exec(first)?.[1] ?? checkout.root,
    branch: /^branch refs\/heads\/(.*)/m.exec(first)?.[1],
  };
}

/** The revision that was named, or else the usual base branch, or else `fallback`. A branch that only origin has will do. */
export function findBase(
  checkout: Checkout,
  named: string | undefined,
  fallback?: string,
): { name: string; commit: string } {
  requireGit(checkout, "rev-parse", "--git-dir");
  const originDefault = tryGit(checkout, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")?.replace(
    /^origin\//,
    "",
  );
  const usual = [originDefault, "main", "master", "trunk", "develop", fallback].filter((name) => name !== undefined);
  for (const name of (named === undefined ? usual : [named]).flatMap((branch) => [branch, `origin/${branch}`])) {
    const commit = resolveCommit(checkout, name);
    if (commit) return { name, commit };
  }
  throw new DiagnosticError({
    code: "spec_base_unknown",
    message: named === undefined ? "There is no commit on main or master." : `There is no revision ${named}.`,
    fix: "Name the base branch with --base, or as `base` in spec-pointer's options; in CI, fetch it first.",
  });
}
