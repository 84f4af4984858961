import { readCache, writeCache } from "@cuecard/files";
import type { Project } from "../settings.ts";
import type { Heads } from "./scan.ts";
import type { SpecIndex } from "./spec-index.ts";
import { digestNow } from "./stamps.ts";

const CACHE_VERSION = 1;

/**
 * The project's specs as they are now. Any spec can come to claim any file, and an edit in place leaves no trace on
 * its folder, so the cached index is used only after every spec and folder has been seen to be unchanged.
 */
export async function loadIndex(project: Project): Promise<SpecIndex> {
  const { root, options, cacheDirectory } = project;
  const version = JSON.stringify([CACHE_VERSION, root, options.roots, options.owners]);
  const cached = cacheDirectory && readCache<SpecIndex>(`${cacheDirectory}/index.json`, version);
  if (cached && Array.isArray(cached.watched) && digestNow(root, cached.watched) === cached.digest) return cached;

  const { scanSpecs } = await import("./scan.ts");
  if (!cacheDirectory) return scanSpecs(project).index;
  const { index, heads } = scanSpecs(project, readCache<Heads>(`${cacheDirectory}/heads.json`, CACHE_VERSION));
  writeCache(`${cacheDirectory}/heads.json`, CACHE_VERSION, heads);
  writeCache(`${cacheDirectory}/index.json`, version, index);
  return index;
}
