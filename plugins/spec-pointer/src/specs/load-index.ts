import { rmSync } from "node:fs";
import { readCache, writeCache } from "@cuecard/files";
import type { Project } from "../settings.ts";
import { claimantsOf } from "./claims.ts";
import type { Heads } from "./scan.ts";
import { LARGE_TREE, type SpecIndex } from "./spec-index.ts";
import { digestNow, foldStamp } from "./stamps.ts";

const CACHE_VERSION = 2;

/** The project's specs as they are now. `about` is given when only the owners of those files are wanted. */
export async function loadIndex(project: Project, about?: string[]): Promise<SpecIndex> {
  const { root, options, cacheDirectory } = project;
  const version = JSON.stringify([CACHE_VERSION, root, options.roots, options.owners]);
  const cached = cacheDirectory && readCache<SpecIndex>(`${cacheDirectory}/index.json`, version);
  if (cached && isCurrent(cached, root, about)) return cached;

  const { scanSpecs } = await import("./scan.ts");
  if (!cacheDirectory) return scanSpecs(project).index;
  const { index, heads } = scanSpecs(project, readCache<Heads>(`${cacheDirectory}/heads.json`, CACHE_VERSION));
  writeCache(`${cacheDirectory}/heads.json`, CACHE_VERSION, heads);
  writeCache(`${cacheDirectory}/index.json`, version, index);
  return index;
}

export function dropIndex({ cacheDirectory }: Project): void {
  if (cacheDirectory) rmSync(`${cacheDirectory}/index.json`, { force: true });
}

/** Any spec can come to claim any file, and an edit in place leaves no trace on its folder, so each is looked at. */
function isCurrent(index: SpecIndex, root: string, about: string[] | undefined): boolean {
  if (digestNow(root, index.watched) !== index.digest) return false;
  const leaves: string[] = [];
  let digest = 0;
  for (const position of leavesThatMatter(index, about)) {
    const stamp = index.leafStamps[position];
    if (!stamp) continue;
    const file = index.watched[index.files[position] ?? -1] ?? "";
    leaves.push(file.slice(0, file.lastIndexOf("/")));
    digest = foldStamp(digest, stamp);
  }
  return digestNow(root, leaves) === digest;
}

/**
 * A leaf directory shows only that a spec was nested in it. In a large tree, for files that have owners already,
 * the owners' own leaves are enough: a spec nested elsewhere could only be one more owner, and a checkout or an
 * agent's write is noticed by other means.
 */
function leavesThatMatter(index: SpecIndex, about: string[] | undefined): Iterable<number> {
  const owners = index.ids.length > LARGE_TREE ? about?.map((path) => claimantsOf(index.claims, path)) : undefined;
  if (!owners || owners.some((found) => found.length === 0)) return index.leafStamps.keys();
  return new Set(owners.flat().map(({ position }) => position));
}
