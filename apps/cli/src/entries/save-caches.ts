import type { Script } from "node:vm";
import { writeFileAtomic } from "@cuecard/files";

export interface CacheToSave {
  /** The bundle's. */
  name: string;
  script: Script;
  path: string;
  /** The kinds of work whose functions the cache already holds. */
  kinds: string[];
}

/** V8 copies its data unless that starts on such a boundary. */
const ALIGNMENT = 8;

/** A cache is one line of its build and kinds, then V8's data. */
export function saveCaches(caches: CacheToSave[], build: string, kind: string): void {
  try {
    for (const { script, path, kinds } of caches) {
      const line = [build, ...kinds.filter(Boolean), kind].join("\t");
      const padding = "\t".repeat(ALIGNMENT - 1 - (Buffer.byteLength(line) % ALIGNMENT));
      writeFileAtomic(path, Buffer.concat([Buffer.from(`${line}${padding}\n`), script.createCachedData()]), {
        durable: true,
      });
    }
  } catch {
    // Without a cache everything works, only more slowly.
  }
}
