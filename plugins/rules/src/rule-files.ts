import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { type Diagnostic, messageOf } from "@cuecard/core";
import { errorCode } from "@cuecard/files";

// A link can lead to a folder of any size.
const MAX_ENTRIES = 2000;

export function unreadable(target: string, cause: string): Diagnostic {
  const fix = "Make it a readable Markdown file of at most 1 MB, or remove it.";
  return { severity: "warning", code: "rule_unreadable", message: `A rule was skipped: ${cause}`, target, fix };
}

/** The files at any depth under `folder` that have one of the endings, sorted. Links are followed, each once. */
export function listRuleFiles(root: string, folder: string, endings: string[], problems: Diagnostic[]): string[] {
  if (!existsSync(`${root}/${folder}`)) return [];
  const files: string[] = [];
  const folders = [folder];
  const linked: string[] = [];
  let entries = 0;

  const leadsToNewFolder = (path: string): boolean => {
    if (!existsSync(`${root}/${path}`) || !statSync(`${root}/${path}`).isDirectory()) return false;
    const target = realpathSync(`${root}/${path}`);
    const walked = [realpathSync(`${root}/${folder}`), ...linked];
    if (walked.some((other) => `${other}/`.startsWith(`${target}/`) || target.startsWith(`${other}/`))) return false;
    linked.push(target);
    return true;
  };

  for (const directory of folders) {
    for (const entry of readEntries(root, directory, problems)) {
      const path = `${directory}/${entry.name}`;
      if (++entries > MAX_ENTRIES) {
        const problem = unreadable(folder, `${folder} holds over ${MAX_ENTRIES} entries, and only those are read.`);
        problems.push({ ...problem, fix: "Keep only rules in that folder." });
        return files.sort();
      }
      if (entry.name.startsWith(".")) continue;
      if (entry.isDirectory() || (entry.isSymbolicLink() && leadsToNewFolder(path))) folders.push(path);
      else if (endings.some((ending) => entry.name.toLowerCase().endsWith(ending))) files.push(path);
    }
  }
  return files.sort();
}

function readEntries(root: string, directory: string, problems: Diagnostic[]): Dirent[] {
  try {
    return readdirSync(`${root}/${directory}`, { withFileTypes: true });
  } catch (error) {
    // Some tools once kept their rules in one file of the folder's name.
    if (errorCode(error) !== "ENOTDIR") problems.push(unreadable(directory, messageOf(error)));
    return [];
  }
}
