import type { Action } from "@cuecard/core";
import { distance, fromRoot, parentOf } from "../paths.ts";
import { type Atlas, nearestMapped } from "../store/atlas.ts";
import type { MapContext } from "./state.ts";

/** One glob or one pasted stack trace should not spend the budget. */
export const MAX_PAIRS_AN_EVENT = 4;
const MAX_DIRECTORIES_LOOKED_UP = 32;

/** The directories that a tool call reads, searches or changes, nearest first. */
export function findTouched(context: MapContext, atlas: Atlas, { writes, reads, searches }: Action): string[] {
  const directories = mappedAround(atlas, [...[...writes, ...reads].map(parentOf), ...searches]);
  return nearestFirst(context, directories).slice(0, MAX_PAIRS_AN_EVENT);
}

/** The directories below the root whose pairs cover `directories`. */
export function mappedAround(atlas: Atlas, directories: string[]): string[] {
  const distinct = [...new Set(directories)].slice(0, MAX_DIRECTORIES_LOOKED_UP);
  return [...new Set(distinct.map((each) => nearestMapped(atlas, each) ?? "."))].filter((each) => each !== ".");
}

/** By distance from where the agent stands; those equally far keep their order. */
export function nearestFirst(context: MapContext, directories: string[]): string[] {
  if (directories.length < 2) return directories;
  const here = fromRoot(context.root, context.cwd);
  return directories.toSorted((left, right) => distance(here, left) - distance(here, right));
}
