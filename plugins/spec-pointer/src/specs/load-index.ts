import { createFileCache } from "@cuecard/files";
import type { Project } from "../settings.ts";
import type { SpecIndex } from "./spec-index.ts";

const CACHE_VERSION = 5;

const cache = createFileCache<SpecIndex>();

/** The project's specs as they are now. */
export function loadIndex(project: Project): Promise<SpecIndex> {
  const { root, options, cacheDirectory } = project;
  return cache.get({
    root,
    version: JSON.stringify([CACHE_VERSION, options.roots, options.owners]),
    file: cacheDirectory && `${cacheDirectory}/index.json`,
    async build(track, previous) {
      const { scanSpecs } = await import("./scan.ts");
      return scanSpecs(project, track, previous).index;
    },
  });
}
