import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, oneLine } from "@cuecard/core";
import type { ProtectedPathsOptions } from "./patterns.ts";
import { readAsMeant } from "./typing-slips.ts";

type Problem = [problem: string, fix: string];

/** Patterns that are valid .gitignore syntax and still cannot do what they look like. */
export function checkPatterns(options: ProtectedPathsOptions, root: string): Diagnostic[] {
  const patterns = options.paths.map((entry) => (typeof entry === "string" ? entry : entry.pattern));
  return patterns.flatMap((pattern, index): Diagnostic[] => {
    const [problem, fix] =
      findSlip(pattern, root) ??
      findStrayException(pattern, patterns.slice(0, index)) ??
      findSyntaxProblem(pattern.replace(/^!/, ""), root) ??
      [];
    if (problem === undefined || fix === undefined) return [];
    const message = `The pattern ${oneLine(pattern, 200)} ${problem}.`;
    const target = `plugins.protected-paths.paths.${index}`;
    return [{ severity: "warning", code: "protected_pattern_ineffective", message, target, fix }];
  });
}

function findSlip(pattern: string, root: string): Problem | undefined {
  if (pattern.startsWith("#")) {
    return /^#(\s|$)/.test(pattern)
      ? undefined
      : ["is a comment, so it protects nothing", "For a name, start it with \\#."];
  }
  const [, ...meant] = readAsMeant(pattern, root);
  if (meant.length > 1 || /^!.*(, | - )/.test(pattern)) {
    const reading = meant.length > 1 ? `, and is read as ${meant.join(" and ")}` : "";
    return [`holds several patterns${reading}`, "Give each its own list item, and indent the items alike."];
  }
  if (meant.length === 0) return undefined;
  return [`has stray quotes or other marks, and is read as ${meant[0]}`, `Write it as "${meant[0]}".`];
}

function findStrayException(pattern: string, earlier: string[]): Problem | undefined {
  if (!pattern.startsWith("!")) return undefined;
  if (earlier.every((other) => other.startsWith("!"))) {
    return ["is an exception with no pattern before it", "Move it below the pattern that it narrows."];
  }
  const strip = (text: string): string => text.replace(/^!?\.?\/?|\/$/g, "");
  const isParent = (other: string): boolean => !other.startsWith("!") && strip(pattern).startsWith(`${strip(other)}/`);
  const parent = earlier.find((other) => isParent(other) && !other.includes("*"));
  if (parent === undefined) return undefined;
  return [`has no effect, since ${parent} covers the whole directory`, `Write that one as ${strip(parent)}/**.`];
}

/** Each is a sign of another syntax, or of one that is cut short. */
const FOREIGN_SYNTAX: [sign: RegExp, ...Problem][] = [
  [
    /\{[^}]*,[^}]*\}|[@+]\(.*\)|\(.*\|.*\)/,
    "has a choice, which .gitignore syntax lacks",
    "Write one pattern for each alternative.",
  ],
  [/^\^|\$$|\/\.[*+]\.\w+$|\.\+$|^\\\./, "is a regular expression", "Write it in .gitignore syntax, with * and **."],
  [/\w\\[\w*.]|\\$|^\.\\/, "has a backslash, which is an escape", "Separate directories with /."],
  [/(?<!\\)\[[^\]]*$/, "has a bracket that is not closed", "Close it, or write \\[ for the character itself."],
  [/^\.?\/?$/, "matches nothing", 'To protect every file, write "**".'],
  [/^-\s/, "starts with a second dash", "Remove the dash."],
  [/\s#/, "has a comment inside its quotes", "Move the comment outside the quotes."],
];

function findSyntaxProblem(pattern: string, root: string): Problem | undefined {
  if (pattern.startsWith("#")) return undefined;
  if (leavesRoot(pattern, root)) {
    return ["is not relative to the project's root", "Write it from the root; paths outside cannot be protected."];
  }
  // As web frameworks name a route's directory. A set of characters does not look like a word.
  const route = /(?:^|\/)(\[{1,2}(?:\.{3})?[a-z]{2,}(?:[_-][a-z]{2,})*\]{1,2})(?=\/|\.\w+$|$)/i.exec(pattern)?.[1];
  if (route) {
    const escaped = route.replace(/[[\]]/g, "\\$&");
    return [`has ${route}, which stands for one character`, `For that name write ${escaped}, in single quotes.`];
  }
  const [, ...problem] = FOREIGN_SYNTAX.find(([sign]) => sign.test(pattern)) ?? [];
  return problem.length === 2 ? (problem as Problem) : undefined;
}

function leavesRoot(pattern: string, root: string): boolean {
  if (pattern.startsWith(`${root}/`) || /^(~\/|[a-zA-Z]:[\\/]|\$\{?[A-Z_]+\}?\/|%\w+%)|(^|\/)\.\.\//.test(pattern))
    return true;
  const systemDirectory = /^\/(home|Users|etc|root|var|opt|usr|mnt)\//.exec(pattern)?.[1];
  return systemDirectory !== undefined && !existsSync(join(root, systemDirectory));
}
