import { statSync } from "node:fs";

type RawStat = (path: string, bigint: false, request: undefined, throwIfNoEntry: false) => Float64Array | undefined;

// Two changes this close together can leave the same time on a file. Some disks keep only whole seconds.
const TICK_MS = 20;
const COARSE_TICK_MS = 2000;

function mix(inode: number, size: number, changedMs: number): number {
  return Math.imul(Math.imul(inode, 31) + size, 0x01000193) ^ Math.floor(changedMs);
}

/** A number that changes whenever `path` does; 0 if it is missing. One too new to be trusted matches nothing. */
export function settledStamp(path: string): number {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 0;
    const isSettled = Math.abs(Date.now() - stats.ctimeMs) > (stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS);
    return isSettled ? mix(stats.ino, stats.size, stats.ctimeMs) : Math.floor(Math.random() * 2 ** 31);
  } catch {
    return 0;
  }
}

/** One number for a list of stamps. */
export function foldStamp(digest: number, stamp: number): number {
  return Math.imul(digest ^ (digest >>> 15) ^ stamp, 0x2c1b3c6d) + 1;
}

/** The digest of the paths' stamps as they are now. */
export function digestNow(root: string, paths: string[]): number {
  const rawStat = findRawStat();
  // The system looks up each part of a path, so a short one is a third quicker.
  const prefix = isWorkingDirectory(root) ? "" : `${root}/`;
  let digest = 0;
  for (let index = 0; index < paths.length; index++) {
    const path = prefix + paths[index];
    digest = foldStamp(digest, rawStat ? rawStamp(rawStat, path) : settledStamp(path));
  }
  return digest;
}

function isWorkingDirectory(root: string): boolean {
  try {
    return process.cwd() === root;
  } catch {
    return false;
  }
}

function rawStamp(rawStat: RawStat, path: string): number {
  try {
    const fields = rawStat(path, false, undefined, false);
    if (!fields) return 0;
    const changedMs = (fields[14] as number) * 1e3 + (fields[15] as number) / 1e6;
    return mix(fields[7] as number, fields[8] as number, changedMs);
  } catch {
    return 0;
  }
}

/**
 * The call beneath `statSync`, which spends two thirds of its time on a result that is not needed here. It is not
 * public, so it is used only on the Node lines whose form of it is known and no longer changes.
 */
function findRawStat(): RawStat | undefined {
  const isKnown = /^2[02]\./.test(process.versions.node) && !process.versions.bun && !process.versions.deno;
  if (!isKnown || process.platform === "win32") return undefined;
  try {
    return (process as unknown as { binding(name: "fs"): { stat: RawStat } }).binding("fs").stat;
  } catch {
    return undefined;
  }
}
