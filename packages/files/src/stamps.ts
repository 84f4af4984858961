import { lstatSync, type Stats, statSync } from "node:fs";

// Two changes this close together can leave the same time on a file. Some disks keep only whole seconds.
const TICK_MS = 20;
const COARSE_TICK_MS = 2000;

/** The stamp of a file that changed too recently to be trusted. It equals no stamp that `stampOf` gives. */
export const UNSETTLED = "unsettled";

/** A string that changes whenever the file or directory does; empty when there is none. */
export function stampOf(path: string): string {
  return formatStamp(readStats(path));
}

/** Like `stampOf`, but `UNSETTLED` while a further change could still leave the stamp as it is. */
export function readSettledStamp(path: string): string {
  const stats = readStats(path);
  if (!stats) return "";
  const tickMs = stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
  return Math.abs(Date.now() - stats.ctimeMs) > tickMs ? formatStamp(stats) : UNSETTLED;
}

function formatStamp(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
}

/** The milliseconds since a file was written, or until then if the clock was set back. Undefined if there is none. */
export function measureAge(path: string): number | undefined {
  const stats = readStats(path, { followsLinks: false });
  return stats && Math.abs(Date.now() - stats.mtimeMs);
}

/** Undefined where there is nothing that can be reached. A symlink is followed by default. */
export function readStats(path: string, options?: { followsLinks?: boolean }): Stats | undefined {
  const read = options?.followsLinks === false ? lstatSync : statSync;
  try {
    return read(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
