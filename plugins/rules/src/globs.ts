import { BoundedCache } from "./cache.ts";

/** The globs of one rule. They are plain data, so they can be cached in a file. */
export interface Globs {
  include: Glob[];
  exclude: Glob[];
  matchesEverything: boolean;
  /** Why some of them cannot be used, and are left out. */
  faults: string[];
}

export interface Glob {
  /** In picomatch's syntax. A path has to match one of them. */
  forms: string[];
  /** Texts that every matching path holds. Looking for them first spares compiling most globs. */
  literals: string[];
}

const MAX_GLOB_LENGTH = 1000;
const MAX_WILDCARDS = 12;

// As web frameworks name a route, in `app/[...slug]` or `[user-id].tsx`. It is not a set of characters.
const ROUTE_NAME = /(?<=^|\/)\[{1,2}(?:\.{3})?[a-z]{2,}(?:[_=-][a-z]{2,})*\]{1,2}(?=[/.]|$)/gi;

const parsed = new BoundedCache<Globs>(200_000);

/** Reads globs as people write them. */
export function parseGlobs(written: string | string[]): Globs {
  const key = [written].flat().join("\0");
  return parsed.get(key) ?? parsed.set(key, parseAll([written].flat().flatMap(splitGlobs)), key.length);
}

/** Whether a path, in normal form, has what the glob spells out. */
export function hasLiterals({ literals }: Glob, path: string): boolean {
  return literals.every((literal) => path.includes(literal));
}

function parseAll(globs: string[]): Globs {
  const include: Glob[] = [];
  const exclude: Glob[] = [];
  const faults: string[] = [];
  for (const glob of globs) {
    const fault = findFault(glob);
    if (fault) faults.push(`the glob ${glob.slice(0, 80)} ${fault}`);
    else if (/^!(?!\()/.test(glob)) exclude.push(parse(glob.slice(1)));
    else include.push(parse(glob));
  }
  if (include.length === 0 && faults.length === 0) faults.push("it has no glob that selects files");
  return { include, exclude, matchesEverything: globs.length > 0 && globs.every((glob) => glob === "**"), faults };
}

/** One value often holds several globs. A space parts them only where each has a star, since names have spaces too. */
function splitGlobs(value: string): string[] {
  return splitAt(",;|\n", value).flatMap((glob) => {
    const words = splitAt(" \t", glob);
    return (words.every((word) => word.includes("*")) ? words : [glob]).map(unquote).filter(Boolean);
  });
}

function unquote(glob: string): string {
  return glob.replace(/^["'`]|["'`]$/g, "");
}

/** The parts between the separators that are outside any brackets. */
function splitAt(separators: string, value: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const char of value) {
    if ("{(".includes(char)) depth++;
    if ("})".includes(char)) depth--;
    if (depth <= 0 && separators.includes(char)) parts.push("");
    else parts[parts.length - 1] += char;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function findFault(glob: string): string | undefined {
  const count = (pattern: RegExp): number => glob.match(pattern)?.length ?? 0;
  if (glob.length > MAX_GLOB_LENGTH) return `is over ${MAX_GLOB_LENGTH} characters long`;
  if (!glob.includes("{") && count(/\*+/g) > MAX_WILDCARDS) return `has over ${MAX_WILDCARDS} wildcards`;
  if (count(/\{/g) !== count(/\}/g)) return "has a brace without its pair";
  if (count(/\[/g) !== count(/\]/g)) return "has a bracket without its pair";
  if (/^!?\.\.[/\\]/.test(glob)) return "points outside its project";
  return glob === "!" ? "excludes nothing" : undefined;
}

/** As in .gitignore, a glob without a slash matches at any depth, and one that matches a folder covers its files. */
function parse(written: string): Glob {
  const glob = written
    .normalize()
    .replace(/\\(?![[\](){}])/g, "/")
    .replace(/\/$/, "")
    .replace(/\{[^{}]*\}/g, (choices) => choices.replace(/\s*([{,}])\s*/g, "$1"))
    .replace(/\.\{(\w+)\}/g, ".$1")
    .replace(/(^|\/)\*\*(?=[^/*])/g, "$1**/*")
    .replace(ROUTE_NAME, (name) => name.replace(/[[\]]/g, "\\$&"))
    // Plain parentheses are a folder's name, as in `app/(shop)`, and not a group.
    .replace(/(?<![@?!+*\\])\(([^()|]*)\)/g, "\\($1\\)");
  const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
  const whole = glob === "" || glob === "." ? "**" : anchored;
  const forms = whole.endsWith("*") ? [whole] : [whole, `${whole}/**`];
  const plainRuns = whole.split(/[^\w./\u0080-\uffff-]/);
  const literals = [plainRuns[0], plainRuns.at(-1)].flatMap((run = "") => run.split("/").filter(Boolean));
  return { forms, literals };
}
