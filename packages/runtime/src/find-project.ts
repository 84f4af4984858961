import { findRoot } from "@cuecard/engine/internal";
import { findWorktree } from "@cuecard/files";

/**
 * The project that an event belongs to: the one that the host was started in, so that an agent cannot leave its guards
 * behind with `cd`. An agent that has moved into another worktree of the same clone is in that one.
 */
export function findProjectRoot(started: string, cwd: string | undefined): string | undefined {
  const home = findRoot(started);
  if (cwd === undefined || cwd === started) return home;
  const current = findRoot(cwd);
  if (!home || !current || home === current) return home ?? current;
  const [from, to] = [findWorktree(home), findWorktree(current)];
  return from && to && from.root !== to.root && from.commonDirectory === to.commonDirectory ? current : home;
}
