import type { Action } from "@cuecard/core";

const OPTIONAL_LISTS = ["deletes", "trees", "mentions", "shows", "edits"] as const;

/** An action with each of its paths replaced by those that `change` gives for it, with no path twice in a list. */
export function mapPaths(action: Action, change: (path: string) => string[]): Action {
  const map = (paths: string[]): string[] => [...new Set(paths.flatMap(change))];
  const mapped = { ...action, reads: map(action.reads), writes: map(action.writes), searches: map(action.searches) };
  for (const key of OPTIONAL_LISTS) if (action[key]) mapped[key] = map(action[key]);
  if (action.unlistedWrites) {
    mapped.unlistedWrites = action.unlistedWrites.map((unlisted) => ({ ...unlisted, paths: map(unlisted.paths) }));
  }
  return mapped;
}
