import { readCache } from "@cuecard/files";
import { type Layout, STORE_VERSION, shardOf } from "./layout.ts";

/** A file that a pair speaks of, as it was when the pair was made. */
export type WatchedFile = [path: string, stamp: string, hash: string];

/** What a hook needs to know of one directory. */
export interface DirectoryRecord {
  /** Follows the directory's own files and subdirectories, and not their ranking, which an edit anywhere can move. */
  revision: string;
  stamp: string;
  subdirectories: string[];
  /** The name and outline hash of each file. Left out where there are too many to keep. */
  outlines?: [name: string, hash: string][];
  /** Every name in the directory, mapped or not. Left out likewise. */
  names?: string[];
  watched: WatchedFile[];
}

export interface Tables {
  directories: DirectoryRecord;
  /** The directories that hold a symbol, a file name (`run.ts`) or a directory name (`plan/`). */
  names: string[];
}

export type Shard<Name extends keyof Tables> = [key: string, value: Tables[Name]][];

/** The count is in the name, so a map that outgrows its shards leaves the old ones whole until the head moves on. */
export function shardPath(layout: Layout, table: keyof Tables, shards: number, shard: number): string {
  return `${layout.store}/${table}/${shards}-${shard}.json`;
}

export function readShard<Name extends keyof Tables>(
  layout: Layout,
  table: Name,
  shards: number,
  shard: number,
): Shard<Name> {
  return readCache<Shard<Name>>(shardPath(layout, table, shards, shard), STORE_VERSION) ?? [];
}

export type Lookup<Name extends keyof Tables> = (key: string) => Tables[Name] | undefined;

/** Looks keys up in a table, reading only the small files that hold them. */
export function openTable<Name extends keyof Tables>(layout: Layout, table: Name, shards: number): Lookup<Name> {
  const loaded = new Map<number, Map<string, Tables[Name]>>();
  return (key) => {
    const shard = shardOf(key, shards);
    const entries = loaded.get(shard) ?? new Map(readShard(layout, table, shards, shard));
    loaded.set(shard, entries);
    return entries.get(key);
  };
}
