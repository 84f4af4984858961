import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { CONFIG_FILE, findRoot, launcherDirectory } from "@cuecard/engine/internal";
import { findWorktree } from "@cuecard/files";
import { LAUNCHER_FILE } from "@cuecard/hosts/install";
import type { Edits } from "./edits.ts";
import { installedHosts } from "./hosts.ts";

export const worktreeRoot = (directory: string): string => findWorktree(directory)?.root ?? directory;

/** Where the config is, or would go. */
export const installRoot = (cwd: string): string => findRoot(cwd) ?? worktreeRoot(cwd);

/** The host that a command speaks for when none is named. */
export const defaultHost = (cwd: string): string | undefined => installedHosts(installRoot(cwd))[0];

export const launcherPath = (root: string): string => join(launcherDirectory(root), LAUNCHER_FILE);

/** The clone's other projects that have hooks, in its other worktrees or folders. They share the launcher. */
export function otherProjects(root: string): string[] {
  const git = (cwd: string, ...args: string[]): string =>
    spawnSync("git", args, { cwd, encoding: "utf8", maxBuffer: 2 ** 26 }).stdout ?? "";
  const worktrees = git(root, "worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm) ?? [];
  const roots = worktrees.flatMap((top) =>
    git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", `:(glob)**/${CONFIG_FILE}`)
      .split("\0")
      .map((file) => join(top, dirname(file))),
  );
  return [...new Set(roots)].filter((each) => each !== root && installedHosts(each).length > 0);
}

const EXCLUSION = "\n# Added by cuecard init.\n**/.claude/settings.local.json\n";

/** Keeps the one host file that is personal out of git, without touching the project's own .gitignore. */
export function excludeLocalSettings(root: string, edits: Edits, isExcluded: boolean): void {
  const worktree = findWorktree(root);
  if (!worktree) return;
  edits.change(join(worktree.commonDirectory, "info", "exclude"), (text) => {
    if (!isExcluded) return text.replace(EXCLUSION, "");
    return text.includes(EXCLUSION) ? text : text + EXCLUSION;
  });
}
