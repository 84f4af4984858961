import type { Check, Outcome } from "./check.ts";

/** What a package's `test`, `lint` or `typecheck` script usually runs. */
const NODE_TOOLS = /^(?:vitest|jest|mocha|ava|tap|node|eslint|oxlint|biome|tsc|vue-tsc|vite|next|webpack)$/;
/** Their tests cannot pass unless the code builds. */
const COMPILING_TOOLS = /^(?:go|cargo|dotnet|swift)$/;
/** Options that turn on checks which a plain run leaves out. */
const OPT_IN = /^--?(?:tags|features|all-features|config|race|ignored)(?:=|$)/;

/** The failures that no later run has cleared or replaced, oldest first. */
export function findOpenFailures(outcomes: Outcome[]): Outcome[] {
  let open: Outcome[] = [];
  for (const outcome of outcomes) {
    const settles = outcome.passed ? covers : isSame;
    open = open.flatMap((failure) => {
      const checks = failure.checks.filter((failed) => !outcome.checks.some((later) => settles(later, failed)));
      return checks.length > 0 ? [{ ...failure, checks }] : [];
    });
    if (!outcome.passed) open.push(outcome);
  }
  return open;
}

export function isSame(one: Check, other: Check): boolean {
  return covers(one, other) && covers(other, one);
}

/** Whether `wide` runs all that `narrow` does, as `npm test` does for `npm test -- cart.test.ts`. */
function covers(wide: Check, narrow: Check): boolean {
  const optIns = narrow.words.filter((word) => OPT_IN.test(word));
  if (!optIns.every((word) => wide.words.includes(word))) return false;
  const isSameJob = wide.kind === narrow.kind && wide.runner === narrow.runner && wide.directory === narrow.directory;
  if (isSameJob) return wide.words.every((word) => narrow.words.some(isWithin(word)));
  return isWholeSuiteOver(wide, narrow);
}

/** Whether `wide` is a plain script or task, such as `make test`, that can be taken to run the tool of `narrow`. */
function isWholeSuiteOver(wide: Check, narrow: Check): boolean {
  const isAbove = wide.directory === narrow.directory || (wide.directory === "" && !narrow.directory.startsWith(".."));
  if (wide.words.length !== 1 || !isAbove || /^(?:script|task)$/.test(narrow.runner)) return false;
  const isBuiltByTests = wide.kind === "test" && narrow.kind === "build" && COMPILING_TOOLS.test(narrow.runner);
  if (isBuiltByTests) return wide.runner === "task" || wide.runner === narrow.runner;
  if (wide.kind !== narrow.kind) return false;
  return wide.runner === "task" || (wide.runner === "script" && NODE_TOOLS.test(narrow.runner));
}

/** A path such as `tests/` or `./cmd/...` takes in the paths below it. */
function isWithin(word: string): (other: string) => boolean {
  const trim = (path: string): string => path.replace(/^\.\/|\/(?:\.\.\.)?$/g, "");
  const path = trim(word);
  return (other) => trim(other) === path || trim(other).startsWith(`${path}/`) || other.startsWith(`${path}::`);
}
