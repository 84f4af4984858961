import type { Diagnostic, FullProjectContext } from "@cuecard/core";
import { runGitSync } from "@cuecard/files";
import { findRules, type Search } from "./find-rules.ts";
import { FILE_FORMATS, FOLDER_FORMATS } from "./formats.ts";
import { malformed } from "./problems.ts";
import { ProjectFiles } from "./project-files.ts";
import { listBases, type Options, type Rule } from "./rule.ts";

export async function checkRules(context: FullProjectContext<Options>): Promise<Diagnostic[]> {
  const search: Search = { files: new ProjectFiles(context), problems: [] };
  const rules = await findRules(search, context.options, listBases(listNestedFiles(context)));
  const problems = [...search.problems, ...rules.flatMap(checkFrontMatter)];
  // `.claude/CLAUDE.md` is found from two directories.
  return [...new Map(problems.map((problem) => [`${problem.target} ${problem.message}`, problem])).values()];
}

function checkFrontMatter({ file, document, origin }: Rule): Diagnostic[] {
  if (!file || document.frontMatter !== "late" || !FOLDER_FORMATS.some(({ folder }) => folder === origin)) return [];
  const message = `${file} has text before its front matter. cuecard reads it as meant, but other tools may not.`;
  return [malformed(file, message, "Move the front matter to the first line.")];
}

/** The rule files below the root. Without git, only the root's own are checked. */
function listNestedFiles({ root, env }: FullProjectContext<Options>): string[] {
  const names = [
    ...FILE_FORMATS.flatMap(({ path, replacedBy }) => (replacedBy ? [path, replacedBy] : [path])),
    ...FOLDER_FORMATS.map(({ folder }) => `${folder}*`),
  ];
  const pathspecs = names.map((name) => `:(icase)*/${name}`);
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...pathspecs];
  return runGitSync(args, { cwd: root, env }).stdout.split("\0");
}
