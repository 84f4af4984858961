import { isAbsolute } from "node:path";
import ignore from "ignore";
import { fold } from "./fold.ts";
import { isException, type Pattern } from "./patterns.ts";

/** The pattern that protects a path, which is relative to the root and ends in a slash if it is a directory. */
export type Matcher = (path: string) => Pattern | undefined;

// A name that only a wildcard matches: it tells whether everything in a directory is protected.
const ANY_NAME = "\u0001";

export function createMatcher(patterns: Pattern[]): Matcher {
  const all = compile(patterns);
  const alone: ignore.Ignore[] = [];

  // Of several patterns that cover a path, one that denies wins, then the last.
  const decisive = (path: string): Pattern | undefined => {
    const covering = patterns.filter((entry, index) => {
      alone[index] ??= compile([entry, ...patterns.slice(index + 1).filter(isException)]);
      return alone[index].ignores(path);
    });
    return covering.findLast(({ decision }) => decision === "deny") ?? covering.at(-1);
  };

  return (path) => {
    if (isAbsolute(path)) return undefined;
    const folded = fold(path).replaceAll("\\", "/").replace(/^\.\//, "");
    const probe = folded === "" || folded.endsWith("/") ? folded + ANY_NAME : folded;
    return ignore.isPathValid(probe) && all.ignores(probe) ? decisive(probe) : undefined;
  };
}

/** The directory or file that a pattern is tied to, before its first wildcard; undefined if it matches at any depth. */
export function anchorOf(entry: Pattern): string | undefined {
  const text = anchored(entry.pattern).replace(/\/$/, "");
  if (isException(entry) || !text.includes("/")) return undefined;
  const names = text.replace(/^\//, "").split("/");
  const wildcard = names.findIndex((name) => /[*?[\\]/.test(name));
  return (wildcard < 0 ? names : names.slice(0, wildcard)).join("/") || undefined;
}

function compile(patterns: Pattern[]): ignore.Ignore {
  return ignore().add(patterns.map(({ pattern }) => fold(anchored(pattern))));
}

// git would match nothing with `./vault`, but whoever writes it means `/vault`.
function anchored(pattern: string): string {
  return pattern.replace(/^(!?)\.\//, "$1/");
}
