import { mkdirSync, rmdirSync, rmSync } from "node:fs";
import { writeFileAtomic } from "@cuecard/files";
import { inspect } from "../disk.ts";
import { childOf, parentOf } from "../paths.ts";
import type { Journal } from "../store/journal.ts";
import { absolute, type Head, type Layout, PAIR_NAMES } from "../store/layout.ts";
import { readTreeHalf, seal } from "../store/pair.ts";
import type { RenderedPair } from "./render-pair.ts";

/** Writes the halves that differ from what is on disk. In the tree, one that is not cuecard's own is left alone. */
export function writePairs(layout: Layout, location: Head["location"], pairs: RenderedPair[]): void {
  for (const { directory, halves } of pairs) {
    const folder = absolute(location === "tree" ? layout.root : layout.mirror, directory.path);
    if (location === "state") mkdirSync(folder, { recursive: true });
    for (const [half, name] of PAIR_NAMES.entries()) {
      const file = `${folder}/${name}`;
      const text = halves[half] ?? "";
      const present = readTreeHalf(file);
      const isOurs = present?.isForeign === false;
      if (location === "tree" && !isOurs && inspect(file)) continue;
      if (!isOurs || present.text !== text.trim()) writeFileAtomic(file, seal(text));
    }
  }
}

/** Removes cuecard's halves for the directories that are not `kept`. `inTree` are the halves that git listed. */
export function sweepPairs(
  layout: Layout,
  location: Head["location"],
  { earlier, kept, inTree }: { earlier: Journal | undefined; kept: Set<string>; inTree: string[] },
): void {
  const isGone = (directory: string): boolean => !kept.has(directory);
  const halvesOf = (directory: string): string[] => PAIR_NAMES.map((name) => childOf(directory, name));
  const known = earlier?.directories ?? [];
  if (earlier?.location === "state") {
    for (const path of (location === "state" ? known.filter(isGone) : known).flatMap(halvesOf))
      remove(layout.mirror, path);
  }
  // With `location: state`, pairs in the tree may be a team's committed ones, and stay.
  if (location !== "tree") return;
  for (const path of [...inTree.map(parentOf), ...known].filter(isGone).flatMap(halvesOf)) {
    if (readTreeHalf(`${layout.root}/${path}`)?.isForeign === false) remove(layout.root, path);
  }
}

function remove(base: string, path: string): void {
  rmSync(`${base}/${path}`, { force: true });
  try {
    for (let directory = parentOf(path); directory !== "."; directory = parentOf(directory))
      rmdirSync(`${base}/${directory}`);
  } catch {
    // The first directory that still holds something ends it.
  }
}
