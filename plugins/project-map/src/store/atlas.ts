import { inspect } from "../disk.ts";
import { isOutsideRoot, parentOf } from "../paths.ts";
import { absolute, type Head, type Layout, layoutOf, PAIR_NAMES, readHead } from "./layout.ts";
import { type Half, readPair } from "./pair.ts";
import { type Lookup, openTable } from "./tables.ts";

/** The map as a hook reads it: a few small files, on demand. */
export interface Atlas {
  layout: Layout;
  /** Left out where the tree holds pairs, as after a clone, and no map has been built here. */
  head: Head | undefined;
  rootPair: Half[];
  recordOf: Lookup<"directories">;
  placesOf: Lookup<"names">;
}

/** Undefined where there is no map. */
export function openAtlas(project: { root: string; stateDirectory?: string }): Atlas | undefined {
  const layout = layoutOf(project);
  const head = readHead(layout);
  const rootPair = readPair(layout, head, ".");
  if (rootPair.length === 0) return undefined;
  const none = (): undefined => undefined;
  return {
    layout,
    head,
    rootPair,
    recordOf: head ? openTable(layout, "directories", head.shards) : none,
    placesOf: head ? openTable(layout, "names", head.shards) : none,
  };
}

export function pairOf(atlas: Atlas, directory: string): Half[] {
  return directory === "." ? atlas.rootPair : readPair(atlas.layout, atlas.head, directory);
}

export function isMapped(atlas: Atlas, directory: string): boolean {
  if (atlas.head) return atlas.recordOf(directory) !== undefined;
  return PAIR_NAMES.some((name) => inspect(`${absolute(atlas.layout.root, directory)}/${name}`));
}

/** `directory`, or the nearest above it that has a pair. Undefined outside the project. */
export function nearestMapped(atlas: Atlas, directory: string): string | undefined {
  if (isOutsideRoot(directory)) return undefined;
  let nearest = directory;
  while (nearest !== "." && !isMapped(atlas, nearest)) nearest = parentOf(nearest);
  return nearest;
}
