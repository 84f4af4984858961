import { statSync } from "node:fs";

type RawFields = Record<7 | 8 | 14 | 15, number>;
type RawStat = (path: string, bigint: false, request: undefined, throwIfNoEntry: false) => RawFields | undefined;

// Two changes this close together can leave the same time on a file. Some disks keep only whole seconds.
const TICK_MS = 20;
const COARSE_TICK_MS = 2000;

/** A number that changes whenever `path` does; 0 if it is missing. One too new to be trusted matches nothing. */
export function settledStamp(path: string): number {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 0;
    const isSettled = Math.abs(Date.now() - stats.ctimeMs) > (stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS);
    return isSettled ? (stats.ino << 14) ^ (stats.size << 20) ^ stats.ctimeMs : Math.floor(Math.random() * 2 ** 31);
  } catch {
    return 0;
  }
}

/** One number for a list of stamps. */
export function foldStamp(digest: number, stamp: number): number {
  return (digest * 1_000_003 + stamp) | 0;
}

/** The digest of the paths' stamps as they are now. */
export function digestNow(root: string, paths: string[]): number {
  // The system looks up each part of a path, so a short one is a third quicker.
  const prefix = isWorkingDirectory(root) ? "" : `${root}/`;
  const rawStat = findRawStat();
  try {
    if (rawStat) return rawDigest(rawStat, prefix, paths);
  } catch {
    // A path such as a loop of links fails outright, which the general way allows for.
  }
  return paths.reduce((digest, path) => foldStamp(digest, settledStamp(prefix + path)), 0);
}

/** `settledStamp` and `foldStamp` written out: in a process this short, calling them adds half to the cost. */
function rawDigest(rawStat: RawStat, prefix: string, paths: string[]): number {
  let digest = 0;
  for (let index = 0; index < paths.length; index++) {
    // The fields are those of `Stats`, in order: 7 is the inode, 8 the size, and 14 and 15 the time of change.
    const fields = rawStat(prefix + paths[index], false, undefined, false);
    const stamp = fields ? (fields[7] << 14) ^ (fields[8] << 20) ^ (fields[14] * 1e3 + fields[15] / 1e6) : 0;
    digest = (digest * 1_000_003 + stamp) | 0;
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
