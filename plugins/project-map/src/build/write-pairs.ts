import { mkdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { hashText } from "@cuecard/core";
import { readCache, writeFileAtomic } from "@cuecard/files";
import { inspect, stampFrom } from "../parse/fingerprint.ts";
import { childOf } from "../paths.ts";
import { storedForm } from "../store/facts-store.ts";
import { type Head, type Layout, PAIR_NAMES, STORE_VERSION } from "../store/layout.ts";
import { readTreeHalf, seal } from "../store/pair.ts";
import type { RenderedPair } from "./render-pair.ts";

/** The halves that the last build left, each with a hash of its text and the file's stamp. */
export interface Written {
  location: Head["location"];
  halves: [path: string, receipt: string][];
}

export function readWritten(layout: Layout): Written | undefined {
  return readCache<Written>(`${layout.store}/written.json`, STORE_VERSION);
}

export function baseOf(layout: Layout, location: Head["location"]): string {
  return location === "tree" ? layout.root : layout.mirror;
}

/** Writes the halves that differ from what is on disk, and gives what to pass to `sweepPairs`. */
export function writePairs(
  layout: Layout,
  location: Head["location"],
  pairs: RenderedPair[],
  earlier?: Written,
): Written {
  const receipts = new Map(earlier?.location === location ? earlier.halves : []);
  const halves: Written["halves"] = [];
  for (const { directory, halves: texts } of pairs) {
    PAIR_NAMES.forEach((name, half) => {
      const path = childOf(directory.path, name);
      const file = `${baseOf(layout, location)}/${path}`;
      const text = texts[half] ?? "";
      const hash = hashText(text);
      const stats = inspect(file);
      const receipt = `${hash} ${stampFrom(stats)}`;
      if (receipts.get(path) === receipt) return void halves.push([path, receipt]);
      const present = stats && readTreeHalf(file);
      if (location === "tree" && stats && present?.isForeign !== false) return;
      if (!stats && half === 0) mkdirSync(dirname(file), { recursive: true });
      if (!present || present.isForeign || present.text !== text.trim()) writeFileAtomic(file, seal(text));
      halves.push([path, `${hash} ${stampFrom(inspect(file))}`]);
    });
  }
  return { location, halves };
}

/** Removes cuecard's halves for directories that are gone, and records the rest. `inTree` is what git listed. */
export function sweepPairs(layout: Layout, written: Written, earlier: Written | undefined, inTree: string[]): void {
  const kept = new Set(written.halves.map(([path]) => path));
  const earlierPaths = earlier?.halves.map(([path]) => path) ?? [];
  if (earlier?.location === "state") {
    const gone = written.location === "state" ? earlierPaths.filter((path) => !kept.has(path)) : earlierPaths;
    for (const path of gone) remove(layout.mirror, path);
  }
  // With `location: state`, pairs in the tree may be a team's committed ones, and stay.
  if (written.location === "tree") {
    for (const path of [...inTree, ...earlierPaths]) {
      if (!kept.has(path) && readTreeHalf(`${layout.root}/${path}`)?.isForeign === false) remove(layout.root, path);
    }
  }
  writeIfChanged(`${layout.store}/written.json`, storedForm(written));
}

function remove(base: string, path: string): void {
  rmSync(`${base}/${path}`, { force: true });
  try {
    for (let directory = dirname(path); directory !== "."; directory = dirname(directory))
      rmdirSync(`${base}/${directory}`);
  } catch {
    // The first directory that still holds something ends it.
  }
}

export function writeIfChanged(path: string, content: string): void {
  const isSame = inspect(path)?.size === Buffer.byteLength(content) && readFileSync(path, "utf8") === content;
  if (!isSame) writeFileAtomic(path, content);
}
