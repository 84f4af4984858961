import { hashText } from "@cuecard/core";
import { readCache, stampOf } from "@cuecard/files";
import { hashName } from "../names.ts";
import type { ProjectMapOptions } from "../options.ts";

/** Of the stored shapes. Raise it only when a reader could no longer use what an earlier release stored. */
export const STORE_VERSION = 1;

/** Raise it when what is read from a file, or shown of it, changes. An older map is used until it has been made again. */
export const EDITION = 2;

export const PAIR_NAMES = [".pi-map.index.md", ".pi-map.md"] as const;

/** The one file that every hook reads. It is written after all that it leads to. */
export interface Head {
  location: ProjectMapOptions["location"];
  /** How many files each table is spread over. */
  shards: number;
  /** How long git's log of HEAD was, which shows a later checkout or pull without running git. */
  reflogBytes: number;
  /** The same for the repositories below the root, by directory. */
  cloneReflogBytes?: [directory: string, bytes: number][];
  /** The `EDITION` that it was made with. The first did not say. */
  edition?: number;
  /** A hash of the options that it was made with. */
  optionsHash?: string;
  /** A copy of the root's pair and revision, which every event needs, and the shorter pair that the agent is sent. */
  root: { halves: string[]; revision: string; summary?: string };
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

/** Each event asks for the head several times, and a long-lived process serves many events. */
let lastHead: { path: string; stamp: string; head: Head | undefined } | undefined;

export function readHead(layout: Layout): Head | undefined {
  const path = headPath(layout);
  const stamp = stampOf(path);
  if (stamp === "") return undefined;
  if (lastHead?.path !== path || lastHead.stamp !== stamp) {
    lastHead = { path, stamp, head: readCache<Head>(path, STORE_VERSION) };
  }
  return lastHead.head;
}

export function hashOptions({ location, exclude }: ProjectMapOptions): string {
  return hashText(JSON.stringify([location, exclude]));
}

export function absolute(base: string, path: string): string {
  return path === "." ? base : `${base}/${path}`;
}

export function shardOf(key: string, shards: number): number {
  return hashName(key) % shards;
}
