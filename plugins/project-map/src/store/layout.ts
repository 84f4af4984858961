import { readCache } from "@cuecard/files";
import { hashName } from "../names.ts";
import type { ProjectMapOptions } from "../options.ts";

/** Of everything in the store. Raise it when a stored shape, or what is read from a file, changes. */
export const STORE_VERSION = 1;

export const PAIR_NAMES = [".pi-map.index.md", ".pi-map.md"] as const;

/** The one file that every hook reads. It is written after all that it leads to. */
export interface Head {
  location: ProjectMapOptions["location"];
  /** How many files each table is spread over. */
  shards: number;
  /** How long git's log of HEAD was, which shows a later checkout or pull without running git. */
  reflogBytes: number;
  /** A copy of the root's pair and revision, which every event needs. */
  root: { halves: string[]; revision: string };
}

/** Where a project's map is. All paths are absolute. */
export interface Layout {
  root: string;
  /** Mirrors the project's directories, for pairs that are not kept in the tree. */
  mirror: string;
  store: string;
}

export function layoutOf(project: { root: string; stateDirectory?: string }): Layout {
  const mirror = `${project.stateDirectory ?? `${project.root}/.cuecard`}/map`;
  return { root: project.root, mirror, store: `${mirror}/.store` };
}

export function headPath(layout: Layout): string {
  return `${layout.store}/head.json`;
}

export function readHead(layout: Layout): Head | undefined {
  return readCache<Head>(headPath(layout), STORE_VERSION);
}

export function absolute(base: string, path: string): string {
  return path === "." ? base : `${base}/${path}`;
}

export function shardOf(key: string, shards: number): number {
  return hashName(key) % shards;
}
