import picomatch from "picomatch";
import { type Glob, type Globs, hasLiterals } from "./globs.ts";
import { mayCover, type Rule } from "./rule.ts";

const expressions = new WeakMap<Glob, RegExp[]>();

export function covers(rule: Rule, path: string): boolean {
  if (!mayCover(rule, path)) return false;
  return typeof rule.scope === "string" || selects(rule.scope, listSpellings(rule, path));
}

/** People write a nested rule's globs from its own directory, and from the root. */
function listSpellings({ base }: Rule, path: string): string[] {
  return base === "" ? [path] : [path.slice(base.length), path];
}

/** Whether the globs select a file, which is given in each of its spellings. */
export function selects({ include, exclude }: Globs, spellings: string[]): boolean {
  const paths = spellings.map((spelling) => spelling.normalize());
  const matchesAny = (glob: Glob): boolean => paths.some((path) => matches(glob, path));
  return include.some(matchesAny) && !exclude.some(matchesAny);
}

function matches(glob: Glob, path: string): boolean {
  if (!hasLiterals(glob, path)) return false;
  const compiled =
    expressions.get(glob) ?? glob.forms.map((form) => picomatch.makeRe(form, { dot: true, windows: false }));
  expressions.set(glob, compiled);
  return compiled.some((expression) => expression.test(path));
}
