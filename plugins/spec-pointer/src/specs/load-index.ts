import { rmSync } from "node:fs";
import { readCache, writeCache } from "@cuecard/files";
import type { Project } from "../settings.ts";
import { isCurrent } from "./freshness.ts";
import type { Heads } from "./scan.ts";
import type { SpecIndex } from "./spec-index.ts";

const CACHE_VERSION = 3;

const versionOf = ({ root, options }: Project): string =>
  JSON.stringify([CACHE_VERSION, root, options.roots, options.owners]);

/** The index as the latest scan left it, which may be out of date. */
export function storedIndex(project: Project): SpecIndex | undefined {
  const { cacheDirectory } = project;
  return cacheDirectory ? readCache<SpecIndex>(`${cacheDirectory}/index.json`, versionOf(project)) : undefined;
}

/** The project's specs as they are now. `about` is given when only the owners of those files are wanted. */
export async function loadIndex(project: Project, about?: string[], stored = storedIndex(project)): Promise<SpecIndex> {
  const { root, cacheDirectory } = project;
  if (stored && isCurrent(stored, root, about)) return stored;

  const { scanSpecs } = await import("./scan.ts");
  if (!cacheDirectory) return scanSpecs(project).index;
  const { index, heads } = scanSpecs(project, readCache<Heads>(`${cacheDirectory}/heads.json`, CACHE_VERSION));
  writeCache(`${cacheDirectory}/heads.json`, CACHE_VERSION, heads);
  writeCache(`${cacheDirectory}/index.json`, versionOf(project), index);
  return index;
}

export function dropIndex({ cacheDirectory }: Project): void {
  if (cacheDirectory) rmSync(`${cacheDirectory}/index.json`, { force: true });
}
