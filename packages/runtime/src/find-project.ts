import type { Environment } from "@cuecard/core";
import { findRoot as findConfigRoot, findFormerRoot, userConfigFile } from "@cuecard/engine/internal";
import { findWorktree } from "@cuecard/files";

/** The root of the project around `directory`. With a config of the user's own, every repository is a project. */
export function findRoot(directory: string, env: Environment): string | undefined {
  return findConfigRoot(directory, { env, userFile: userConfigFile(env) });
}

/** Also finds a project whose config has gone, since its running conversations keep their guards. */
export function findEventRoot(directory: string, env: Environment): string | undefined {
  return findRoot(directory, env) ?? findFormerRoot(directory);
}

/**
 * The project that an event belongs to: the one that the host was started in, so that an agent cannot leave its guards
 * behind with `cd`. An agent that has moved into another worktree of the same clone is in that one.
 */
export function findProjectRoot(started: string, cwd: string | undefined, env: Environment): string | undefined {
  const home = findEventRoot(started, env);
  if (cwd === undefined || cwd === started) return home;
  const current = findRoot(cwd, env);
  if (!home || !current || home === current) return home ?? current;
  const [from, to] = [findWorktree(home), findWorktree(current)];
  return from && to && from.root !== to.root && from.commonDirectory === to.commonDirectory ? current : home;
}
