import type { Budget } from "../analysis/budget.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { Pattern, quotePattern } from "../patterns/pattern.ts";

const MAX_REPEATS = 4;

/** A PowerShell wildcard as a glob. Its escape is the backtick, and two stars mean no more than one. */
export function toGlob(wildcard: string): string {
  return wildcard.replace(/`(.)|\*+|[\\{}(),|~]/gs, (match, escaped?: string) =>
    match.startsWith("*") ? "*" : quotePattern(escaped ?? match),
  );
}

/** Whether a text matches any of some wildcards, in any letter case. */
export function createWildcardTest(wildcards: string[], budget: Budget): (text: string) => boolean {
  const tests = wildcards.map((wildcard) => compileWildcard(wildcard.toLowerCase(), budget));
  return (text) => tests.some((test) => test(text.toLowerCase()));
}

function compileWildcard(wildcard: string, budget: Budget): (text: string) => boolean {
  // The usual wildcards are tried on thousands of paths, and need no general matcher.
  const [, start, plain, end] = /^(\*?)([^*?[`]*)(\*?)$/.exec(wildcard) ?? [];
  if (plain === undefined) {
    const pattern = new Pattern(toGlob(wildcard), budget);
    return (text) => pattern.matches(text);
  }
  if (start) return (text) => (end ? text.includes(plain) : text.endsWith(plain));
  return (text) => (end ? text.startsWith(plain) : text === plain);
}

/**
 * A .NET regular expression, ready to be run on `text`. Undefined if it could backtrack for long, or if JavaScript
 * would read it otherwise.
 */
export function compileRegExp(source: string, flags: string, text: string, budget: Budget): RegExp | undefined {
  if (!isKnown(source) || !isKnown(text) || source.length > 300) return undefined;
  if (/\\[1-9AzZGpPk]|\(\?(?!:)/.test(source.replaceAll("\\\\", ""))) return undefined;
  const structure = source.replace(/\\.|\[[^\]]*\]/g, "_").replaceAll("(?:", "(");
  const repeats = structure.match(/[*+{]/g)?.length ?? 0;
  const choices = structure.match(/[?(]/g)?.length ?? 0;
  if (/\)[*+{]/.test(structure) || repeats > MAX_REPEATS || choices > 10) return undefined;

  // The most steps that it can take.
  const steps = text.length ** (repeats + 1) * 2 ** choices;
  if (steps > 1e8) return undefined;
  budget.spend(source.length + text.length + steps / 1000);
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
