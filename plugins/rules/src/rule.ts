/** A kind of rule file. */
export type Source = "claude" | "cursor" | "copilot" | "kiro" | "agents-md";

export interface RulesOptions {
  rules: { name: string; paths: string | string[]; content?: string | undefined; file?: string | undefined }[];
  sources: Source[];
}

/** Globs as the sources of regular expressions, so that a hook can match them without a glob library. */
export interface Patterns {
  include: string[];
  exclude: string[];
}

/** `never` is for a rule that its own tool attaches only on request. */
export type Scope = "always" | "never" | Patterns;

export interface Rule {
  id: string;
  name: string;
  source: Source | "config";
  /** The directory that the rule belongs to, with a trailing slash; empty for the root. It covers nothing outside. */
  base: string;
  scope: Scope;
  /** The file that holds the text, relative to the root. */
  file?: string | undefined;
  content?: string | undefined;
}

/** Whether the rule holds for the whole project, whatever file is touched. */
export function isStanding(rule: Rule): boolean {
  return rule.scope === "always" && rule.base === "";
}

export function covers({ base, scope }: Rule, path: string): boolean {
  if (scope === "never" || !path.startsWith(base)) return false;
  if (scope === "always") return true;
  // People write a nested rule's globs from its own directory, and from the root.
  const spellings = [path.slice(base.length).normalize(), path.normalize()];
  const matches = (source: string): boolean => spellings.some((spelling) => new RegExp(source).test(spelling));
  return scope.include.some(matches) && !scope.exclude.some(matches);
}
