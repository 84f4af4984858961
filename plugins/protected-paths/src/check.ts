import type { Diagnostic } from "@cuecard/core";
import { isException, type ProtectedPathsOptions } from "./patterns.ts";

/** Patterns that are valid .gitignore syntax and still cannot do what they look like. */
export function checkPatterns(options: ProtectedPathsOptions, root: string): Diagnostic[] {
  const patterns = options.paths.map((entry) => (typeof entry === "string" ? { pattern: entry } : entry));
  return patterns.flatMap((entry, index): Diagnostic[] => {
    const isStray = isException(entry) && patterns.slice(0, index).every(isException);
    const [problem, fix] = isStray
      ? ["is an exception with no pattern before it", "Move it below the pattern that it narrows."]
      : (problemOf(entry.pattern.replace(/^!/, ""), root) ?? []);
    if (problem === undefined || fix === undefined) return [];
    const message = `The pattern ${entry.pattern} ${problem}, so it does not match what it seems to.`;
    const target = `plugins.protected-paths.paths.${index}`;
    return [{ severity: "warning", code: "protected_pattern_ineffective", message, target, fix }];
  });
}

function problemOf(pattern: string, root: string): [problem: string, fix: string] | undefined {
  if (pattern.startsWith(`${root}/`) || /^(~\/|\.\.\/|[a-z]:[\\/])/i.test(pattern)) {
    return ["is not relative to the project's root", "Write it from the root; paths outside cannot be protected."];
  }
  if (/\{[^}]*,[^}]*\}/.test(pattern)) {
    return ["has braces, which .gitignore syntax lacks", "Write one pattern for each alternative."];
  }
  // As web frameworks name a route's directory. A set of characters does not look like a word.
  const route = /(?:^|\/)(\[{1,2}(?:\.{3})?[a-z]{2,}(?:[_-][a-z]{2,})*\]{1,2})(?=\/|\.\w+$|$)/i.exec(pattern)?.[1];
  if (route) {
    const escaped = route.replace(/[[\]]/g, "\\$&");
    return [`has ${route}, which stands for one character`, `For that name write ${escaped}, in single quotes.`];
  }
  if (/\w\\[\w*.]/.test(pattern)) return ["has a backslash, which is an escape", "Separate directories with /."];
  return undefined;
}
