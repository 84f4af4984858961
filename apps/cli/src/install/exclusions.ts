import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { findWorktree, readTextFile, relativePath, runGitSync } from "@cuecard/files";
import type { Edits } from "./edits.ts";

// Files are kept out of git through the clone's info/exclude, which its worktrees share and nobody else sees.

const PRIVATE_COMMENT = "# Added by cuecard init --private.";

function findExcludeFile(root: string): string | undefined {
  const worktree = findWorktree(root);
  return worktree && join(worktree.commonDirectory, "info", "exclude");
}

function setExclusion(root: string, edits: Edits, exclusion: string, isExcluded: boolean): void {
  const path = findExcludeFile(root);
  if (!path) return;
  edits.change(path, (text) => {
    if (!isExcluded) return text.replace(exclusion, "");
    return text.includes(exclusion) ? text : text + exclusion;
  });
}

/** Keeps the files of these names out of git in every folder, or stops doing so. */
export function excludePersonalFiles(files: string[], root: string, edits: Edits, isExcluded: boolean): void {
  for (const file of files) setExclusion(root, edits, `\n# Added by cuecard init.\n**/${file}\n`, isExcluded);
}

function renderPrivateExclusion(root: string, file: string): string {
  const path = relativePath(findWorktree(root)?.root ?? root, join(root, file));
  return `\n${PRIVATE_COMMENT}\n/${path.replace(/[*?[\\]/g, "\\$&")}\n`;
}

/** The same for the files of a private install, in this project alone. */
export function excludePrivateFiles(files: string[], root: string, edits: Edits, isExcluded: boolean): void {
  for (const file of files) setExclusion(root, edits, renderPrivateExclusion(root, file), isExcluded);
}

/** Whether `init --private` has kept any of these files out of git. */
export function isAnyPrivate(files: string[], root: string): boolean {
  const path = findExcludeFile(root);
  const text = (path && readTextFile(path)) ?? "";
  return files.some((file) => text.includes(renderPrivateExclusion(root, file)));
}

/** Those of the files that git tracks, or that are reached through a link or a submodule that it tracks. */
export function listTracked(files: string[], root: string, env: Environment): string[] {
  const tops = files.map((file) => `:(literal)${file.split("/")[0]}`);
  const tracked = runGitSync(["ls-files", "-z", "--", ...tops], { cwd: root, env }).stdout.split("\0");
  return files.filter((file) => tracked.some((path) => `${file}/`.startsWith(`${path}/`)));
}

/** Those of the files that git ignores and does not track. */
export function listIgnored(files: string[], root: string, env: Environment): string[] {
  const { stdout } = runGitSync(["check-ignore", "-z", "--stdin"], { cwd: root, env, input: files.join("\0") });
  return stdout.split("\0").filter(Boolean);
}
