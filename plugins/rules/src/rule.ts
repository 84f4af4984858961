/** A kind of rule file. */
export type Source = RulesOptions["sources"][number];

export interface RulesOptions {
  rules: { name: string; paths: string | string[]; content?: string | undefined; file?: string | undefined }[];
  sources: ("claude" | "cursor" | "copilot" | "kiro" | "agents-md")[];
}

/** A glob in a form that a hook can match without a glob library. */
export interface Pattern {
  /** The source of a regular expression. */
  source: string;
  /** Text that every matching path holds. Looking for it first spares compiling most expressions. */
  literals: string[];
}

export interface Patterns {
  include: Pattern[];
  exclude: Pattern[];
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
  const spellings = [...new Set([path.slice(base.length).normalize(), path.normalize()])];
  const matches = ({ source, literals }: Pattern): boolean =>
    spellings.some(
      (spelling) => literals.every((text) => spelling.includes(text)) && new RegExp(source).test(spelling),
    );
  return scope.include.some(matches) && !scope.exclude.some(matches);
}
