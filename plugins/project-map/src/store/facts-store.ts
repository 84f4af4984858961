import { readCache, writeFileAtomic } from "@cuecard/files";
import type { FileFacts } from "../parse/facts.ts";
import { type Layout, STORE_VERSION, shardOf } from "./layout.ts";

// Enough that one edit rewrites little, and few enough to load quickly.
const SHARDS = 32;

function pathOf(layout: Layout, shard: number): string {
  return `${layout.store}/files/${shard}.json`;
}

/** What was last read from each file. A shard that is lost only means that its files are read again. */
export function loadFacts(layout: Layout): Map<string, FileFacts> {
  const known = new Map<string, FileFacts>();
  for (let shard = 0; shard < SHARDS; shard++) {
    for (const facts of readCache<FileFacts[]>(pathOf(layout, shard), STORE_VERSION) ?? [])
      known.set(facts.path, facts);
  }
  return known;
}

/** Writes the shards that hold any of `changedPaths`. */
export function saveFacts(layout: Layout, files: FileFacts[], changedPaths: string[]): void {
  const shards = new Map(changedPaths.map((path) => [shardOf(path, SHARDS), [] as FileFacts[]]));
  if (shards.size > 0) for (const facts of files) shards.get(shardOf(facts.path, SHARDS))?.push(facts);
  for (const [shard, value] of shards) writeFileAtomic(pathOf(layout, shard), storedForm(value));
}

/** What `readCache` reads. Unlike a cache's, a failure to write the map is an error. */
export function storedForm(value: unknown): string {
  // Pure ASCII loads quicker: one other character makes V8 keep the whole text two bytes wide.
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify({ version: STORE_VERSION, value }).replace(/[\u0080-\uffff]/g, escaped);
}
