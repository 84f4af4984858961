import { existsSync, readFileSync } from "node:fs";
import { writeFileAtomic } from "./atomic-write.ts";

/** What `writeCache` stored with this `version`; undefined if it is missing, damaged or of another version. */
export function readCache<T>(path: string, version: number | string): T | undefined {
  try {
    if (!existsSync(path)) return undefined;
    const stored = JSON.parse(readFileSync(path, "utf8")) as { version?: unknown; value?: T };
    return stored.version === version ? stored.value : undefined;
  } catch {
    return undefined;
  }
}

/** Stores JSON that can be made again, so a failure to write is not an error. */
export function writeCache(path: string, version: number | string, value: unknown): void {
  try {
    writeFileAtomic(path, JSON.stringify({ version, value }));
  } catch {
    // The next reader makes it again.
  }
}
