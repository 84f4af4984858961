import { resolve } from "node:path";
import type { MaybePromise } from "@cuecard/core";
import { readCache, writeCache } from "./cache.ts";
import { type PathWatcher, watchPaths } from "./path-watcher.ts";
import { readSettledStamp, stampOf, UNSETTLED } from "./stamps.ts";

export interface FileCacheRequest<Value> {
  /** The absolute directory that tracked paths start from. The cache holds one value for each. */
  root: string;
  /** All else that the value depends on, such as options and the version of its format. */
  version: string;
  /** Where to keep the value, as JSON, for other processes. Left out, it is kept in memory alone. */
  file?: string | undefined;
  /** Return false to have a value made again although no file changed. `build` still gets it as `previous`. */
  isUsable?(value: Value): boolean;
  /**
   * Makes the value. Call `track` before reading a file, listing a directory or finding a path missing. It returns
   * true if that path is as it was when `previous` was made, so that part of `previous` can be used again.
   * A path is watched only if its directory is tracked too; any other is looked at on every call.
   */
  build(track: (path: string) => boolean, previous: Value | undefined): MaybePromise<Value>;
}

/** Values that are made from files, and made again as soon as one of those files changes. */
export interface FileCache<Value> {
  /** The value for the files as they are now. Until they change it is the same object, so do not modify it. */
  get(request: FileCacheRequest<Value>): Promise<Value>;
}

interface Stored<Value> {
  value: Value;
  paths: string[];
  stamps: string[];
}

interface Entry<Value> {
  version: string;
  value: Value;
  /** By absolute path. */
  stamps: Map<string, string>;
  watcher?: PathWatcher;
}

/**
 * Makes a cache that holds the values of the `maxRoots` latest roots. Keep it in a module-level constant. A process
 * that asks once compares the stamp of every tracked path; one that asks again watches them where it can.
 */
export function createFileCache<Value>(maxRoots = 4): FileCache<Value> {
  const entries = new Map<string, Entry<Value>>();
  const queues = new Map<string, Promise<unknown>>();

  async function refresh(request: FileCacheRequest<Value>): Promise<Value> {
    const { root, version } = request;
    const held = entries.get(root);
    // It is put back only once it is known to be current, so a build that fails leaves nothing stale.
    entries.delete(root);
    let entry = held?.version === version ? held : readEntry(request);
    const isUsable = entry !== undefined && request.isUsable?.(entry.value) !== false;
    if (isUsable && held && entry === held) held.watcher ??= watchPaths([...held.stamps.keys()]);
    if (!entry || !isUsable || !(await isCurrent(entry))) {
      held?.watcher?.close();
      entry = await buildEntry(request, entry);
    }
    if (entry !== held) held?.watcher?.close();
    entries.set(root, entry);
    for (const oldest of [...entries.keys()].slice(0, -maxRoots)) {
      entries.get(oldest)?.watcher?.close();
      entries.delete(oldest);
    }
    return entry.value;
  }

  return {
    get(request) {
      // Requests for one root take turns, since each uses up what the watcher has seen.
      const run = (): Promise<Value> => refresh(request);
      const result = queues.get(request.root)?.then(run, run) ?? run();
      queues.set(request.root, result);
      return result.finally(() => queues.get(request.root) === result && queues.delete(request.root));
    },
  };
}

async function isCurrent({ stamps, watcher }: Entry<unknown>): Promise<boolean> {
  const suspects = watcher ? await watcher.takeSuspects() : [...stamps.keys()];
  return suspects.every((path) => stampOf(path) === stamps.get(path));
}

function readEntry<Value>({ root, version, file }: FileCacheRequest<Value>): Entry<Value> | undefined {
  const stored = file ? readCache<Stored<Value>>(file, `${version} ${root}`) : undefined;
  if (!Array.isArray(stored?.paths) || !Array.isArray(stored.stamps)) return undefined;
  const stamps = new Map(stored.paths.map((path, index) => [path, stored.stamps[index] ?? UNSETTLED]));
  return { version, value: stored.value, stamps };
}

async function buildEntry<Value>(request: FileCacheRequest<Value>, previous?: Entry<Value>): Promise<Entry<Value>> {
  const { root, version, file } = request;
  const stamps = new Map<string, string>();
  const track = (path: string): boolean => {
    const absolute = resolve(root, path);
    const stamp = stamps.get(absolute) ?? readSettledStamp(absolute);
    stamps.set(absolute, stamp);
    return stamp !== UNSETTLED && stamp === previous?.stamps.get(absolute);
  };
  const value = await request.build(track, previous?.value);
  const stored: Stored<Value> = { value, paths: [...stamps.keys()], stamps: [...stamps.values()] };
  if (file) writeCache(file, `${version} ${root}`, stored);
  return { version, value, stamps };
}
