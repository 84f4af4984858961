import { type FSWatcher, lstatSync, readFileSync, statfsSync, watch } from "node:fs";
import { dirname } from "node:path";

/** Tells which of a set of paths need a new look. */
export interface PathWatcher {
  /** Every path that may have changed since the last call. The first call gives them all. */
  takeSuspects(): Promise<string[]>;
  close(): void;
}

/** ext4, XFS, Btrfs, tmpfs, F2FS, ZFS, overlayfs and bcachefs. On a network or FUSE mount, inotify misses changes. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0xf2f52010, 0x2fc12fc1, 0x794c7630, 0xca451a4e,
]);

/** Looking at this many paths is too quick to be worth an inotify instance. */
const FEW_PATHS = 32;

// The watches of a process share one queue in the kernel, which drops events when it is full (at 16,384 by default).
// Node does not report that, so after a burst of events no watch is trusted.
const BURST_EVENTS = 1000;
let eventCount = 0;
let openWatches = 0;

/**
 * Watches absolute, normalised paths where that is exact: on Linux under Node, on a local file system. inotify queues
 * an event during the write itself, so none can arrive late. A path that cannot be watched is always a suspect.
 */
export function watchPaths(paths: string[]): PathWatcher {
  const watchers: FSWatcher[] = [];
  const unwatched = new Set(paths);
  const touched = new Set<string>();
  let countAtLastCall = Number.NEGATIVE_INFINITY;

  for (const path of selectWatchable(paths)) {
    const onEvent = (): void => {
      eventCount++;
      touched.add(path);
    };
    try {
      watchers.push(watch(path, { persistent: false }, onEvent).on("error", () => unwatched.add(path)));
      unwatched.delete(path);
    } catch {
      // The system has no watches left, or the path has gone. The rest stay suspects.
      break;
    }
  }
  openWatches += watchers.length;

  return {
    async takeSuspects() {
      if (watchers.length === 0) return paths;
      await receiveQueuedEvents();
      const wasBurst = eventCount - countAtLastCall > BURST_EVENTS;
      const suspects = wasBurst ? paths : [...unwatched, ...touched];
      countAtLastCall = eventCount;
      touched.clear();
      return suspects;
    },
    close() {
      openWatches -= watchers.length;
      // Each watch that is closed puts one last event in the queue.
      eventCount += watchers.length;
      for (const watcher of watchers.splice(0)) watcher.close();
    },
  };
}

function selectWatchable(paths: string[]): string[] {
  const isNodeOnLinux = process.platform === "linux" && !process.versions.bun && !process.versions.deno;
  if (!isNodeOnLinux || paths.length <= FEW_PATHS) return [];
  const all = new Set(paths);
  const localDevices = new Map<number, boolean>();
  const isWatchable = (path: string): boolean => {
    // A watch follows its file when a directory above is moved, so it needs a parent that is checked too.
    if (!all.has(dirname(path))) return false;
    try {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats || stats.isSymbolicLink()) return false;
      const isLocal = localDevices.get(stats.dev) ?? LOCAL_FILE_SYSTEMS.has(statfsSync(path).type);
      localDevices.set(stats.dev, isLocal);
      return isLocal;
    } catch {
      return false;
    }
  };
  return paths.slice(0, countSpareWatches()).filter(isWatchable);
}

/** The user's editor and build tools draw on the same limit, so a process takes at most a quarter of it. */
function countSpareWatches(): number {
  try {
    const limit = Number(readFileSync("/proc/sys/fs/inotify/max_user_watches", "utf8"));
    return Math.max(0, Math.floor(limit / 4) - openWatches);
  } catch {
    return 0;
  }
}

/** The first turn may end without a poll for I/O. A whole poll lies between it and the second. */
function receiveQueuedEvents(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}
