import type { TaskFile } from "../artifacts/progress.ts";
import { parseLines } from "../parsing/markdown.ts";
import type { Issue } from "./issue.ts";

/** Warns of task files that list work but have no checkbox, and so count as no tasks at all. */
export function checkboxIssues(files: TaskFile[]): Issue[] {
  if (files.some(({ tasks }) => tasks.length > 0)) return [];
  return files.flatMap(({ path, text }): Issue[] => {
    const frontMatterLines = /^---\n(?:.*\n)*?---(?=\n|$)/.exec(text)?.[0].split("\n").length ?? 0;
    const item = parseLines(text).find(
      ({ text, within, number }) => !within && number > frontMatterLines && /^ {0,3}([-*+]|\d+[.)])\s+\S/.test(text),
    );
    const message = 'No item is a checkbox, so the change counts as having no tasks. Write them as "- [ ] 1.1 Text".';
    return item ? [{ level: "WARNING", path, line: item.number, message }] : [];
  });
}

/** Warns of a task number that is repeated, or that belongs to another `## N.` group. */
export function numberingIssues(files: TaskFile[]): Issue[] {
  const issues: Issue[] = [];
  const seen = new Set<string>();
  for (const { path, text, tasks } of files) {
    const descriptions = new Map(tasks.map(({ line, description }) => [line, description]));
    let group: string | undefined;
    text.split("\n").forEach((content, index) => {
      const line = index + 1;
      if (/^ {0,3}##(\s|$)/.test(content)) group = /^ *##\s+(\d+)\.(\s|$)/.exec(content)?.[1];
      const [id, owner] = /^(\d+)(?:\.\d+)+[a-z]*(?=\s|$)/i.exec(descriptions.get(line) ?? "") ?? [];
      if (!group || !id) return;
      const warn = (message: string): number => issues.push({ level: "WARNING", path, line, message });
      if (Number(owner) !== Number(group)) warn(`Task ${id} is in group ${group}. Move it or renumber it.`);
      if (seen.has(id)) warn(`An earlier task is also numbered ${id}. Renumber one.`);
      seen.add(id);
    });
  }
  return issues;
}
