import { spawnSync } from "node:child_process";
import { DiagnosticError } from "@cuecard/core";

function run(cwd: string, args: string[], input = ""): { ok: boolean; output: string; complaint: string } {
  const result = spawnSync("git", args, { cwd, input, encoding: "utf8", maxBuffer: 2 ** 30 });
  return { ok: result.status === 0, output: result.stdout ?? "", complaint: result.error?.message ?? result.stderr };
}

/** What git prints, without the last line end. A failure throws `spec_git_failed`. */
export function git(cwd: string, ...args: string[]): string {
  const { ok, output, complaint } = run(cwd, args);
  if (ok) return output.replace(/\r?\n$/, "");
  const fix = "Run it in a git repository, with git on PATH.";
  throw new DiagnosticError({ code: "spec_git_failed", message: `git ${args[0]} failed: ${complaint.trim()}`, fix });
}

/** What git prints, or undefined if it fails. */
export function tryGit(cwd: string, ...args: string[]): string | undefined {
  const { ok, output } = run(cwd, args);
  return ok ? output.trim() : undefined;
}

export function splitPaths(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

export function askIgnored(root: string, paths: string[]): string[] {
  // The leading `./` keeps a name that begins with a colon from being read as an instruction.
  const input = paths.map((path) => `./${path}\0`).join("");
  return splitPaths(run(root, ["check-ignore", "-z", "--stdin"], input).output).map((path) => path.slice(2));
}

export function commitOf(root: string, revision: string): string | undefined {
  if (revision.startsWith("-")) return undefined;
  return tryGit(root, "rev-parse", "--verify", "--quiet", `${revision}^{commit}`);
}

/** The clone's first worktree, and its branch unless it is detached. */
export function mainCheckout(root: string): { path: string; branch: string | undefined } {
  const [first = ""] = git(root, "worktree", "list", "--porcelain").split("\n\n");
  return { path: /^worktree (.*)/.exec(first)?.[1] ?? root, branch: /^branch refs\/heads\/(.*)/m.exec(first)?.[1] };
}

/** The revision that was named, or else the usual base branch, or else `fallback`. A branch that only origin has will do. */
export function findBase(root: string, named: string | undefined, fallback?: string): { name: string; commit: string } {
  git(root, "rev-parse", "--git-dir");
  const originDefault = tryGit(root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")?.replace(/^origin\//, "");
  const usual = [originDefault, "main", "master", "trunk", "develop", fallback].filter((name) => name !== undefined);
  for (const name of (named === undefined ? usual : [named]).flatMap((branch) => [branch, `origin/${branch}`])) {
    const commit = commitOf(root, name);
    if (commit) return { name, commit };
  }
  throw new DiagnosticError({
    code: "spec_base_unknown",
    message: named === undefined ? "There is no commit on main or master." : `There is no revision ${named}.`,
    fix: "Name the base branch with --base, or as `base` in spec-pointer's options; in CI, fetch it first.",
  });
}
