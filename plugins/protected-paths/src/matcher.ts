import { isAbsolute } from "node:path";
import ignore from "ignore";
import { fold } from "./fold.ts";
import { isException, type Pattern } from "./patterns.ts";

/** The pattern that protects a path, which is relative to the root and ends in a slash if it is a directory. */
export type Matcher = (path: string) => Pattern | undefined;

// A name that only a wildcard matches: it tells whether everything in a directory is protected.
const ANY_NAME = "\u0001";

export function createMatcher(patterns: Pattern[]): Matcher {
  const compiled = new Map<string, ignore.Ignore>();
  const covers = (entries: Pattern[], path: string): boolean => {
    const key = entries.map(({ pattern }) => pattern).join("\n");
    const rules = compiled.get(key) ?? compile(entries);
    compiled.set(key, rules);
    return rules.ignores(path);
  };
  const clues = patterns.map(findClue);

  // Of several patterns that cover a path, one that denies wins, then the last.
  const decisive = (candidates: Pattern[], path: string): Pattern | undefined => {
    const covering = candidates.filter(
      (entry, index) =>
        !isException(entry) && covers([entry, ...candidates.slice(index + 1).filter(isException)], path),
    );
    return covering.findLast(({ decision }) => decision === "deny") ?? covering.at(-1);
  };

  return (path) => {
    if (isAbsolute(path)) return undefined;
    const folded = fold(path).replaceAll("\\", "/").replace(/^\.\//, "");
    const probe = folded === "" || folded.endsWith("/") ? folded + ANY_NAME : folded;
    // Compiling a pattern is most of the guard's time, and the usual path can match none.
    const candidates = patterns.filter((_, index) => probe.includes(clues[index] ?? ""));
    if (candidates.length === 0 || !ignore.isPathValid(probe)) return undefined;
    return covers(candidates, probe) ? decisive(candidates, probe) : undefined;
  };
}

/** A text that every path which the pattern matches must hold: its longest run of plain characters. */
function findClue({ pattern }: Pattern): string {
  const [plain = ""] = fold(anchored(pattern)).split(/[[\\]/);
  return plain.split(/[*?/!\s]/).reduce((longest, run) => (run.length > longest.length ? run : longest));
}

/** The directory or file that a pattern is tied to, before its first wildcard; undefined if it matches at any depth. */
export function findAnchor(entry: Pattern): string | undefined {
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
