import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Action, FullProjectContext } from "@cuecard/core";
import { findWorktree, isWithin, parseGitCall, previewClean, realPath, relativePath } from "@cuecard/files";
import type { Protection } from "../protection.ts";

export interface Cleaned {
  /** The files and whole directories that go, relative to the root. */
  paths: string[];
  /** The directories of which git could not tell. */
  unchecked: string[];
}

/** What `git clean` would delete. It names no files, so only git can say. */
export function listCleaned(action: Action, protection: Protection, context: FullProjectContext<unknown>): Cleaned {
  const { root } = protection;
  // cuecard keeps these out of git itself, so they must not make every `git clean -x` a question.
  const hookFiles = context.hosts.flatMap((host) => host.hookFiles).map((path) => join(root, path));
  const isReplaceable = (path: string): boolean =>
    hookFiles.includes(path) || (context.stateDirectory !== undefined && isWithin(context.stateDirectory, path));

  const cleaned: Cleaned = { paths: [], unchecked: [] };
  for (const { argv, cwd = context.cwd, unexpanded = [] } of action.programs ?? []) {
    const call = parseGitCall(argv);
    if (call?.subcommand !== "clean" || call.has("--help") || !existsSync(cwd) || !findWorktree(cwd)) continue;
    const directory = realPath(cwd);
    if (!isWithin(root, directory) && !isWithin(directory, root)) continue;
    const operands = call.operands.some((word) => unexpanded.includes(word)) ? [] : call.operands;
    const found = previewClean({ ...call, operands }, protection.gitOptions(directory));
    if (!found) cleaned.unchecked.push(relativePath(root, directory) || ".");
    for (const path of found ?? []) {
      if (isWithin(root, path) && !isReplaceable(path)) cleaned.paths.push(relativePath(root, path) || ".");
    }
  }
  return cleaned;
}
