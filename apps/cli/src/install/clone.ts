import { dirname, join } from "node:path";
import type { Environment } from "@cuecard/core";
import { findWorktree, runGitSync } from "@cuecard/files";
import { CONFIG_FILE, findRoot } from "@cuecard/runtime";
import type { Edits } from "./edits.ts";
import { installedHosts, type KnownHost } from "./hosts.ts";

export const worktreeRoot = (directory: string): string => findWorktree(directory)?.root ?? directory;

/** Where the config is, or would go. */
export const installRoot = ({ cwd, env }: { cwd: string; env: Environment }): string =>
  findRoot(cwd, env) ?? worktreeRoot(cwd);

/** The clone's other projects that have hooks, in its other worktrees or folders. They share the launcher. */
export function otherProjects(hosts: KnownHost[], root: string, env: Environment): string[] {
  const git = (cwd: string, ...args: string[]): string => runGitSync(args, { cwd, env }).stdout;
  const worktrees = git(root, "worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm) ?? [];
  const roots = worktrees.flatMap((top) =>
    git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", `:(glob)**/${CONFIG_FILE}`)
      .split("\0")
      .map((file) => join(top, dirname(file))),
  );
  return [...new Set(roots)].filter((each) => each !== root && installedHosts(hosts, each).length > 0);
}

/** Keeps the hosts' personal files out of git, or stops doing so, without touching the project's own .gitignore. */
export function excludePersonalFiles(hosts: KnownHost[], root: string, edits: Edits, isExcluded: boolean): void {
  const worktree = findWorktree(root);
  if (!worktree) return;
  const personal = hosts.flatMap(({ installer }) => installer.patches).filter(({ isPersonal }) => isPersonal);
  for (const { file } of personal) {
    const exclusion = `\n# Added by cuecard init.\n**/${file}\n`;
    edits.change(join(worktree.commonDirectory, "info", "exclude"), (text) => {
      if (!isExcluded) return text.replace(exclusion, "");
      return text.includes(exclusion) ? text : text + exclusion;
    });
  }
}
