import picomatch from "picomatch";
import type { Pattern, Patterns } from "./rule.ts";

const MAX_GLOB_LENGTH = 1000;
const MAX_WILDCARDS = 12;

/** Compiles globs as people write them. A glob that cannot be used is left out, and `faults` says why. */
export function compileGlobs(written: string | string[]): { patterns: Patterns; faults: string[] } {
  const patterns: Patterns = { include: [], exclude: [] };
  const faults: string[] = [];
  for (const glob of [written].flat().flatMap(splitGlobs)) {
    const negated = /^!(?!\()/.test(glob);
    const fault = faultOf(glob);
    if (fault) faults.push(`the glob ${glob.slice(0, 80)} ${fault}`);
    else patterns[negated ? "exclude" : "include"].push(...compile(negated ? glob.slice(1) : glob));
  }
  if (patterns.include.length === 0 && faults.length === 0) faults.push("it has no glob that selects files");
  return { patterns, faults };
}

/** One value often holds several globs, parted by commas, bars or lines outside any brackets. */
function splitGlobs(value: string): string[] {
  const globs = [""];
  let depth = 0;
  for (const char of value) {
    if ("{(".includes(char)) depth++;
    if ("})".includes(char)) depth--;
    if (depth <= 0 && ",|\n".includes(char)) globs.push("");
    else globs[globs.length - 1] += char;
  }
  return globs.map((glob) => glob.trim().replace(/^["'`]|["'`]$/g, "")).filter(Boolean);
}

function faultOf(glob: string): string | undefined {
  const count = (pattern: RegExp): number => glob.match(pattern)?.length ?? 0;
  if (glob.length > MAX_GLOB_LENGTH) return `is over ${MAX_GLOB_LENGTH} characters long`;
  if (!glob.includes("{") && count(/\*+/g) > MAX_WILDCARDS) return `has over ${MAX_WILDCARDS} wildcards`;
  if (count(/\{/g) !== count(/\}/g)) return "has a brace without its pair";
  if (count(/\[/g) !== count(/\]/g)) return "has a bracket without its pair";
  if (/^!?\.\.[/\\]/.test(glob)) return "points outside its project";
  return glob === "!" ? "excludes nothing" : undefined;
}

/** As in .gitignore, a glob without a slash matches at any depth, and one that matches a folder covers its files. */
function compile(written: string): Pattern[] {
  const glob = written
    .normalize()
    .replace(/\\(?![[\](){}])/g, "/")
    .replace(/\/$/, "")
    .replace(/\{[^{}]*\}/g, (choices) => choices.replace(/\s*([{,}])\s*/g, "$1"))
    .replace(/(^|\/)\*\*(?=[^/*])/g, "$1**/*")
    // Plain parentheses are a folder's name, as in `app/(shop)`, and not a group.
    .replace(/(?<![@?!+*\\])\(([^()|]*)\)/g, "\\($1\\)");
  const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
  const whole = glob === "" || glob === "." ? "**" : anchored;
  const forms = whole.endsWith("*") ? [whole] : [whole, `${whole}/**`];
  const plainRuns = whole.split(/[^\p{L}\p{N}./_-]/u);
  const literals = [plainRuns[0], plainRuns.at(-1)].flatMap((run = "") => run.split("/").filter(Boolean));
  return forms.map((form) => ({ source: picomatch.makeRe(form, { dot: true, windows: false }).source, literals }));
}
