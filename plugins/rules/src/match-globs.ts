import picomatch from "picomatch";
import { type Glob, type Globs, hasLiterals } from "./globs.ts";
import { listSpellings, type Rule } from "./rule.ts";

const expressions = new WeakMap<Glob, RegExp[]>();

export function covers(rule: Rule, path: string): boolean {
  const { base, scope } = rule;
  if (scope === "never" || !path.startsWith(base)) return false;
  return scope === "always" || selects(scope, listSpellings(rule, path));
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
