import { skipByName } from "../parse/skip.ts";
import { type Matcher, matcherOf } from "./walk.ts";

/** What `exclude` says of a path: that it is left out, that it is mapped whatever it is, or nothing. */
export type Exclusions = (path: string) => "excluded" | "included" | undefined;

const WILDCARD = /[*?[]/;

/** `patterns` are in .gitignore syntax. One that starts with `!` also brings back what the map would skip. */
export function compileExclusions(patterns: string[]): Exclusions {
  const isExcluded = matcherOf(patterns);
  // `!*/` only lets git look inside directories, and names no path.
  const negations = patterns.filter((pattern) => /^!.*[^*/]/.test(pattern)).map((pattern) => pattern.slice(1));
  const isNegated = matcherOf(negations);
  const isRescued = matcherOf(negations.filter((pattern) => liesInExcluded(pattern, isExcluded)));
  // `!src/` must not bring back the secrets in it, so a secret needs a pattern that ends in its own name.
  const isNamedExactly = (path: string): boolean => {
    const name = `/${path.slice(path.lastIndexOf("/") + 1)}`.toLowerCase();
    return matcherOf(negations.filter((pattern) => `/${pattern}`.toLowerCase().endsWith(name)))(path);
  };
  return (path) => {
    if (isExcluded(path) && !isRescued(path)) return "excluded";
    if (!isNegated(path)) return undefined;
    return skipByName(path) !== "secret" || isNamedExactly(path) ? "included" : undefined;
  };
}

/** git cannot bring a path back from an excluded directory. Here, a pattern that spells that directory out can. */
function liesInExcluded(pattern: string, isExcluded: Matcher): boolean {
  const [literal = ""] = pattern.replace(/^\/|\/$/g, "").split(WILDCARD, 1);
  const directory = literal.slice(0, literal.lastIndexOf("/") + 1);
  return directory !== "" && isExcluded(directory);
}
