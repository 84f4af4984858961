import { realpathSync } from "node:fs";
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
export function readRuleText(root: string, { file, source, content = "" }: Rule, problems: Diagnostic[]): string {
  if (file === undefined) return content;
  try {
    const text = readRuleFile(root, file);
    // A link among the rules must not carry a file of secrets to the model.
    if (source !== "config" && !/(\.(mdc?|markdown|txt)|rules)$/i.test(realpathSync.native(resolve(root, file)))) {
      throw new Error(`${file} is a link to a file that is not Markdown.`);
    }
    return parseFrontMatter(text).body.trim();
  } catch (error) {
    problems.push(unreadable(file, messageOf(error)));
    return "";
  }
}
