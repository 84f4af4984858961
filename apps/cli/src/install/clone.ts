import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { DiagnosticError, type Environment } from "@cuecard/core";
import { findWorktree, runGitSync } from "@cuecard/files";
import { CONFIG_FILE, findInMainCheckout, findRoot } from "@cuecard/runtime";
import { installedHosts, type KnownHost } from "./hosts.ts";

export const worktreeRoot = (directory: string): string => findWorktree(directory)?.root ?? directory;

/** Where the config is, or would go. */
export const installRoot = ({ cwd, env }: { cwd: string; env: Environment }): string =>
  findRoot(cwd, env) ?? worktreeRoot(cwd);

export function refuseHome(root: string, command: string): void {
  if (!existsSync(homedir()) || root !== realpathSync(homedir())) return;
  const message = "This is your home directory, where the hosts keep the settings for all your projects.";
  const fix = `Run cuecard ${command} inside a project, or cuecard ${command} --global.`;
  throw new DiagnosticError({ code: "usage", message, fix });
}

/** The hosts that are installed in a project, or in the same project in the clone's main checkout. */
export function listCloneHosts(hosts: KnownHost[], root: string): KnownHost[] {
  const places = [root, findInMainCheckout(root) ?? []].flat();
  return hosts.filter((host) => places.some((place) => installedHosts([host], place).length > 0));
}

/** The clone's other projects that have hooks, in its other worktrees or folders. They share the launcher. */
export function otherProjects(hosts: KnownHost[], root: string, env: Environment): string[] {
  const git = (cwd: string, ...args: string[]): string => runGitSync(args, { cwd, env }).stdout;
  const worktrees = git(root, "worktree", "list", "--porcelain").match(/(?<=^worktree ).*/gm) ?? [];
  const roots = worktrees.flatMap((top) =>
    git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", `:(glob)**/${CONFIG_FILE}`)
      .split("\0")
      .map((file) => join(top, dirname(file))),
  );
  return [...new Set([...roots, ...worktrees])].filter(
    (each) => each !== root && installedHosts(hosts, each).length > 0,
  );
}
