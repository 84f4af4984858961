import type { FullProjectContext } from "@cuecard/core";
import type { GitOptions } from "@cuecard/files";
import { createMatcher, type Matcher } from "./matcher.ts";
import type { Pattern } from "./patterns.ts";
import { createTrackedTest } from "./tracked.ts";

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
  let matchTracked: Matcher | undefined;
  const isTracked = createTrackedTest(root, gitOptions);
  const match: Matcher = (path) => {
    const pattern = matchAny(path);
    if (!pattern?.untrackedOnly) return pattern;
    matchTracked ??= createMatcher(patterns.filter(({ untrackedOnly }) => !untrackedOnly));
    const ifTracked = matchTracked(path);
    // git is asked only where its answer makes a difference.
    const isHandledAlike = ifTracked && handleAlike(ifTracked, pattern);
    return isHandledAlike || isTracked(path) ? ifTracked : pattern;
  };
  return { root, patterns, match, deadline, gitOptions };
}

function handleAlike(one: Pattern, other: Pattern): boolean {
  return (one.decision ?? "ask") === (other.decision ?? "ask") && one.reason === other.reason;
}
