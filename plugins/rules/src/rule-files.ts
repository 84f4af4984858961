import { join } from "node:path";
import type { Diagnostic } from "@cuecard/core";
import { isWithin, realPath } from "@cuecard/files";
import type { FolderFormat } from "./formats.ts";
import { outsideProject, unreadable } from "./problems.ts";
import type { ProjectFiles } from "./project-files.ts";

// A link can lead to a folder of any size.
const MAX_ENTRIES = 2000;

/** The rule files at any depth under `folder`, sorted. Links to folders are followed, each once. */
export function listRuleFiles(
  files: ProjectFiles,
  folder: string,
  { endings, skipped = [] }: FolderFormat,
  problems: Diagnostic[],
): string[] {
  const found: string[] = [];
  const directories: string[] = [];
  const walked: string[] = [];
  let count = 0;

  const enter = (path: string): void => {
    const target = realPath(join(files.root, path));
    if (walked.some((other) => isWithin(other, target) || isWithin(target, other))) return;
    walked.push(target);
    if (files.isAllowed(target)) directories.push(path);
    else problems.push(outsideProject(path, target));
  };

  // Some tools take a single file of the same name as their folder.
  if (files.isDirectory(folder)) enter(folder);
  for (const directory of directories) {
    const { entries, error } = files.list(`${directory}/`);
    if (error) problems.push(unreadable(directory, error));
    for (const entry of entries) {
      if (++count > MAX_ENTRIES) {
        const problem = unreadable(folder, `${folder} holds over ${MAX_ENTRIES} entries, and only those are read.`);
        problems.push({ ...problem, fix: "Keep only rules in that folder." });
        return found.sort();
      }
      if (entry.name.startsWith(".") || (directory === folder && skipped.includes(entry.name))) continue;
      const path = `${directory}/${entry.name}`;
      if (entry.isDirectory()) directories.push(path);
      else if (entry.isSymbolicLink() && files.isDirectory(path)) enter(path);
      else if (endings.some((ending) => entry.name.toLowerCase().endsWith(ending))) found.push(path);
    }
  }
  return found.sort();
}
