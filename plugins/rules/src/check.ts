import { execFileSync } from "node:child_process";
import type { Diagnostic, ProjectContext } from "@cuecard/core";
import { findRules } from "./find-rules.ts";
import { FORMATS } from "./formats.ts";
import type { RulesOptions } from "./rule.ts";
import { readRuleText } from "./rule-text.ts";

export async function checkRules(context: ProjectContext<RulesOptions>): Promise<Diagnostic[]> {
  const problems: Diagnostic[] = [];
  const bases = [...new Set(["", ...nestedBases(context.root)])];
  for (const rule of await findRules(context, bases, problems)) {
    if (rule.scope !== "never") readRuleText(context.root, rule, problems);
  }
  return problems;
}

/** The directories that keep rules of their own. Without git, only the root's are checked. */
function nestedBases(root: string): string[] {
  const names = ["AGENTS.md", ...FORMATS.map(({ folder }) => `${folder}/`)];
  const pathspecs = names.map((name) => (name.endsWith("/") ? `*/${name}*` : `*/${name}`));
  try {
    const argv = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...pathspecs];
    const listed = execFileSync("git", argv, { cwd: root, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });
    return listed
      .split("\0")
      .map((path) => path.slice(0, Math.max(...names.map((name) => path.indexOf(`/${name}`))) + 1));
  } catch {
    return [];
  }
}
