import { firstWhere } from "./first-where.ts";
import { type Spec, type SpecIndex, specAt } from "./spec-index.ts";

const EACH_KIND = 2;

export interface Neighbour extends Spec {
  relation: "parent" | "child" | "sibling";
}

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);

/** A node's parent in its `.spec/` tree, its first children and the siblings beside it. Other specs have none. */
export function neighboursOf(index: SpecIndex, spec: Spec): Neighbour[] {
  if (!spec.path.startsWith(".spec/")) return [];
  const own = index.ids.indexOf(spec.id);
  const folder = folderOf(spec.path);
  const around = folderOf(folder);
  const pathAt = (position: number): string => index.texts.paths[index.files[position] ?? -1] ?? "";

  // The index lists each node just before those below it, so a subtree is one run of positions.
  const run = (step: 1 | -1, within: string): number[] => {
    const found: number[] = [];
    for (let at = own + step; found.length < EACH_KIND && pathAt(at).startsWith(within || ".spec/"); at += step) {
      if (folderOf(folderOf(pathAt(at))) === within) found.push(at);
    }
    return found;
  };
  const nodeOf = (within: string): number[] => {
    if (within === "") return [];
    const first = firstWhere(own, (at) => pathAt(at).startsWith(within));
    return folderOf(pathAt(first)) === within ? [first] : nodeOf(folderOf(within));
  };
  const siblings = [...run(-1, around), ...run(1, around)].sort((a, b) => Math.abs(a - own) - Math.abs(b - own));

  const named = (relation: Neighbour["relation"], positions: number[]): Neighbour[] =>
    positions.map((position) => ({ ...specAt(index, position), relation }));
  return [
    ...named("parent", nodeOf(around)),
    ...named("child", run(1, folder)),
    ...named("sibling", siblings.slice(0, EACH_KIND)),
  ];
}
