import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** An absolute path with its links resolved, as far as it exists. */
export function realPath(path: string): string {
  try {
    // Building the error for a missing file costs far more than looking.
    if (existsSync(path)) return realpathSync.native(path);
  } catch {
    // It has gone since, or cannot be looked at.
  }
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}
