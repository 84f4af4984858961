import { resolve } from "node:path";
import { type Diagnostic, messageOf, parseFrontMatter } from "@cuecard/core";
import { readTextFile } from "@cuecard/files";
import type { Rule } from "./rule.ts";
import { unreadable } from "./rule-files.ts";

/** Throws an error whose message names the file and the cause. */
export function readRuleFile(root: string, file: string): string {
  const text = readTextFile(resolve(root, file));
  if (text === undefined) throw new Error(`${file} does not exist, or is a link to nothing.`);
  if (text.includes("\0")) throw new Error(`${file} is not a text file.`);
  return text;
}

/** What the rule says now, without front matter. Empty if its file cannot be read. */
export function readRuleText(root: string, { file, content = "" }: Rule, problems: Diagnostic[]): string {
  if (file === undefined) return content;
  try {
    return parseFrontMatter(readRuleFile(root, file)).body.trim();
  } catch (error) {
    problems.push(unreadable(file, messageOf(error)));
    return "";
  }
}
