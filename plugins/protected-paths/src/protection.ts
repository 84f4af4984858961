import type { FullProjectContext } from "@cuecard/core";
import { type GitOptions, runGitSync } from "@cuecard/files";
import { createMatcher, type Matcher } from "./matcher.ts";
import type { Pattern } from "./patterns.ts";

/** For all that one call needs of git and of walking directories. A hook has two seconds. */
const TIME_LIMIT_MS = 1500;

/** Some patterns, ready to be held against one project. */
export interface Protection {
  root: string;
  patterns: Pattern[];
  match: Matcher;
  /** When the time for this call is up, as `performance.now()` counts. */
  deadline: number;
  /** The options of a run of git in `cwd`, with the time that is left. */
  gitOptions(cwd: string): GitOptions;
}

/** A protected path that an action touches. With no pattern it is one of cuecard's own files. */
export interface Hit {
  path: string;
  pattern?: Pattern;
}

export function startDeadline(): number {
  return performance.now() + TIME_LIMIT_MS;
}

export function createProtection(
  patterns: Pattern[],
  { root, env }: FullProjectContext<unknown>,
  deadline: number,
): Protection {
  const gitOptions = (cwd: string): GitOptions => {
    return { cwd, env, timeoutMs: Math.max(1, Math.ceil(deadline - performance.now())) };
  };
  const matchAny = createMatcher(patterns);
  let tracked: Set<string> | undefined;
  let matchTracked: Matcher | undefined;
  const match: Matcher = (path) => {
    const pattern = matchAny(path);
    if (!pattern?.untrackedOnly) return pattern;
    // Where git fails this is empty, so the file stays protected.
    tracked ??= new Set(runGitSync(["ls-files", "-z", "--recurse-submodules"], gitOptions(root)).stdout.split("\0"));
    if (!tracked.has(path)) return pattern;
    matchTracked ??= createMatcher(patterns.filter(({ untrackedOnly }) => !untrackedOnly));
    return matchTracked(path);
  };
  return { root, patterns, match, deadline, gitOptions };
}
