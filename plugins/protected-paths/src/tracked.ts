import { existsSync } from "node:fs";
import { join } from "node:path";
import { findWorktree, type GitOptions, readSettledStamp, runGitSync, UNSETTLED } from "@cuecard/files";

/** Most calls ask about one path. Past this many, one listing of everything is quicker than a run of git for each. */
const MOST_SINGLE_QUESTIONS = 2;
const MOST_REMEMBERED = 100;

/** What git said of single paths, for as long as its index stays as it was. */
let remembered = { key: "", answers: new Map<string, boolean>() };

/** Tells whether git tracks a path from the root. Where git fails the answer is no, so the file stays protected. */
export function createTrackedTest(root: string, gitOptions: (cwd: string) => GitOptions): (path: string) => boolean {
  const listTracked = (...pathspecs: string[]): Set<string> | undefined => {
    const args = ["--literal-pathspecs", "ls-files", "-z", "--recurse-submodules", "--", ...pathspecs];
    const { ok, stdout } = runGitSync(args, gitOptions(root));
    return ok ? new Set(stdout.split("\0")) : undefined;
  };
  let answers: Map<string, boolean> | undefined;
  let everything: Set<string> | undefined;
  let questions = 0;

  return (path) => {
    answers ??= recallAnswers(root);
    if (!answers.has(path) && questions++ < MOST_SINGLE_QUESTIONS) {
      const listed = listTracked(path);
      if (!listed) return false;
      answers.set(path, listed.has(path));
    }
    const answer = answers.get(path);
    if (answer !== undefined) return answer;
    everything ??= listTracked() ?? new Set();
    return everything.has(path);
  };
}

function recallAnswers(root: string): Map<string, boolean> {
  const worktree = findWorktree(root);
  // A submodule has an index of its own, which can change while this one does not.
  if (!worktree || existsSync(join(worktree.root, ".gitmodules"))) return new Map();
  const stamp = readSettledStamp(join(worktree.gitDirectory, "index"));
  if (stamp === UNSETTLED) return new Map();
  const key = `${root} ${stamp}`;
  if (remembered.key !== key || remembered.answers.size > MOST_REMEMBERED) remembered = { key, answers: new Map() };
  return remembered.answers;
}
