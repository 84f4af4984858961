import { firstWhere } from "./first-where.ts";
import { type Spec, type SpecIndex, specAt } from "./spec-index.ts";

const EACH_KIND = 2;

export interface Neighbour extends Spec {
  relation: "parent" | "child" | "sibling";
}

const parentFolder = (path: string): string => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);

/** A node's parent in its `.spec/` tree, its first children and the siblings beside it. Other specs have none. */
export function findNeighbours(index: SpecIndex, spec: Spec): Neighbour[] {
  if (!spec.path.startsWith(".spec/")) return [];
  const own = index.specs.findIndex(({ id }) => id === spec.id);
  const folder = parentFolder(spec.path);
  const around = parentFolder(folder);
  const pathAt = (position: number): string => index.specs[position]?.path ?? "";

  // The index lists each node just before those below it, so a subtree is one run of positions.
  const run = (step: 1 | -1, within: string): number[] => {
    const found: number[] = [];
    for (let at = own + step; found.length < EACH_KIND && pathAt(at).startsWith(within || ".spec/"); at += step) {
      if (parentFolder(parentFolder(pathAt(at))) === within) found.push(at);
    }
    return found;
  };
  const findNode = (within: string): number[] => {
    if (within === "") return [];
    const first = firstWhere(own, (at) => pathAt(at).startsWith(within));
    return parentFolder(pathAt(first)) === within ? [first] : findNode(parentFolder(within));
  };
  const siblings = [...run(-1, around), ...run(1, around)].sort((a, b) => Math.abs(a - own) - Math.abs(b - own));

  const named = (relation: Neighbour["relation"], positions: number[]): Neighbour[] =>
    positions.map((position) => ({ ...specAt(index, position), relation }));
  return [
    ...named("parent", findNode(around)),
    ...named("child", run(1, folder)),
    ...named("sibling", siblings.slice(0, EACH_KIND)),
  ];
}
