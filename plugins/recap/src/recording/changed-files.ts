import { lstatSync, type Stats } from "node:fs";
import { resolve } from "node:path";
import type { Event } from "@cuecard/core";
import type { ChangedFile } from "../record/turn.ts";

const NOT_WORK = /^\.$|^\/(?:dev|proc)\/|(?:^|\/)(?:\.git|\.cuecard|node_modules)(?:\/|$)/;
const LONGEST_PATH = 400;
/** How long ago a command that has just failed may have made its changes. */
const RECENT_MS = 10 * 60 * 1000;

/** The files that a finished tool call changed. A directory that was written as a whole stands for its files. */
export function listChangedFiles({ action, succeeded }: Event, root: string): ChangedFile[] {
  if (!action || (succeeded === false && action.command === undefined)) return [];
  const trees = action.trees ?? [];
  const deleted = new Set(action.deletes);
  const isInTree = (path: string): boolean => trees.some((tree) => tree === "." || path.startsWith(`${tree}/`));
  const paths = action.writes.filter((path) => path.length <= LONGEST_PATH && !NOT_WORK.test(path) && !isInTree(path));
  return paths.flatMap((path): ChangedFile[] => {
    const stats = readStats(resolve(root, path));
    // A command that failed may have stopped before this write, as `npm test && touch done` does.
    const isDone = stats ? Date.now() - stats.ctimeMs < RECENT_MS : deleted.has(path);
    if (succeeded === false && !isDone) return [];
    if (stats?.isDirectory()) return trees.includes(path) ? [{ path: `${path}/` }] : [];
    return [deleted.has(path) ? { path, deleted: true } : { path }];
  });
}

function readStats(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
