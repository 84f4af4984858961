import { type Diagnostic, messageOf, parseFrontMatter } from "@cuecard/core";
import type { Format } from "./formats.ts";
import { compileGlobs } from "./globs.ts";
import type { Scope } from "./rule.ts";
import { unreadable } from "./rule-files.ts";
import { readRuleFile } from "./rule-text.ts";

/** When a rule applies, and what is wrong with it. */
export interface Reading {
  scope: Scope;
  problems: Diagnostic[];
}

export function readScope(root: string, file: string, format: Format): Reading {
  let text: string;
  try {
    text = readRuleFile(root, file);
  } catch (error) {
    return { scope: "never", problems: [unreadable(file, messageOf(error))] };
  }
  const { fields, body } = parseFrontMatter(text);
  if (body === text && /^---[ \t]*\n\s*[\w-]+:/.test(text.trimStart())) {
    const fix = "End the front matter with a line of three dashes.";
    return { scope: "never", problems: [malformed(file, `${file}: its front matter is never closed.`, fix)] };
  }
  const applies = format.appliesTo(fields);
  if (typeof applies === "boolean") return { scope: applies ? "always" : "never", problems: [] };
  return scopeOfGlobs(applies, file, file);
}

export function scopeOfGlobs(globs: string | string[], label: string, target: string): Reading {
  const { patterns, faults } = compileGlobs(globs);
  const fix = "Write each glob from the project's root, such as src/**/*.{ts,tsx}.";
  return { scope: patterns, problems: faults.map((fault) => malformed(target, `${label}: ${fault}.`, fix)) };
}

function malformed(target: string, message: string, fix: string): Diagnostic {
  return { severity: "warning", code: "rule_malformed", message, target, fix };
}
