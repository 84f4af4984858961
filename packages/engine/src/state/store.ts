import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isMissing, type LockOptions, renamePath, type WriteOptions, withLock, writeFileAtomic } from "@cuecard/files";
import { backUp, findBackup, isBackedUp, noteRoot, restoreBackup } from "./backup.ts";
import { findCloneState } from "./directories.ts";

/** Named texts, with one lock over them all. */
export interface Store {
  /** What messages call it. The default is `.cuecard`. */
  readonly label?: string;
  read(name: string): string | undefined;
  write(name: string, text: string, options: WriteOptions): void;
  remove(name: string): void;
  /** The texts directly in a folder, by their names there, with the time of their last change. */
  list(folder: string): { name: string; changedAt: number }[];
  /** Moves a text out of the way, unchanged, and gives its new name. */
  setAside(name: string): string;
  locked<T>(work: () => Promise<T>, options?: Pick<LockOptions, "waitsInQueue">): Promise<T>;
}

/** A stalled writer keeps its lock this long, since it will write what it read before it stalled. */
const RUNNING_OWNER_MS = 10 * 60 * 1000;

const isPrepared = (directory: string): boolean => existsSync(`${directory}/.gitignore`);

/** Makes the state directory, which keeps itself out of git. One that `git clean` has removed gets its data back. */
export function prepareStateDirectory(directory: string): void {
  if (isPrepared(directory)) return;
  mkdirSync(directory, { recursive: true });
  restoreBackup(directory);
  writeFileAtomic(join(directory, ".gitignore"), "*\n");
}

/** `root` is the project's, for a directory that lies outside it. */
export function fileStore(directory: string, root?: string): Store {
  /** Set while this process holds the lock. */
  let assertHeld: (() => void) | undefined;
  // Reading writes nothing, so until the directory is made again its backup stands in.
  const locate = (name: string): string =>
    `${(isPrepared(directory) || existsSync(`${directory}/${name}`) ? undefined : findBackup(directory)) ?? directory}/${name}`;
  return {
    read(name) {
      const path = isBackedUp(name) ? locate(name) : `${directory}/${name}`;
      try {
        // Most names are absent, and building an error costs more than looking.
        return existsSync(path) ? readFileSync(path, "utf8") : undefined;
      } catch (error) {
        // What cannot be read is damaged, not absent: it must not be overwritten.
        return isMissing(error) ? undefined : "";
      }
    },
    write(name, text, options) {
      writeFileAtomic(`${directory}/${name}`, text, { ...options, beforeReplace: () => assertHeld?.() });
      backUp(directory, name, text);
    },
    remove(name) {
      rmSync(`${directory}/${name}`, { force: true });
      backUp(directory, name, undefined);
    },
    list(folder) {
      const path = locate(folder);
      if (!existsSync(path)) return [];
      return readdirSync(path).flatMap((name) => {
        const stats = statSync(`${path}/${name}`, { throwIfNoEntry: false });
        return stats?.isFile() ? [{ name, changedAt: stats.mtimeMs }] : [];
      });
    },
    setAside(name) {
      let count = 1;
      while (existsSync(join(directory, `${name}.damaged-${count}`))) count++;
      renamePath(join(directory, name), join(directory, `${name}.damaged-${count}`));
      return `${name}.damaged-${count}`;
    },
    locked(work, options) {
      prepareStateDirectory(directory);
      if (root !== undefined && directory === findCloneState(root)) noteRoot(directory, root);
      const onAcquire = (assert: () => void): void => {
        assertHeld = assert;
      };
      const holding = (): ReturnType<typeof work> =>
        work().finally(() => {
          assertHeld = undefined;
        });
      return withLock(`${directory}/lock`, holding, { ...options, runningStaleMs: RUNNING_OWNER_MS, onAcquire });
    },
  };
}

export function memoryStore(): Store {
  const texts = new Map<string, { text: string; changedAt: number }>();
  let queue: Promise<unknown> = Promise.resolve();
  return {
    read: (name) => texts.get(name)?.text,
    write: (name, text) => void texts.set(name, { text, changedAt: Date.now() }),
    remove: (name) => void texts.delete(name),
    list(folder) {
      const inFolder = [...texts].filter(([name]) => name.startsWith(`${folder}/`));
      return inFolder.map(([name, { changedAt }]) => ({ name: name.slice(folder.length + 1), changedAt }));
    },
    setAside: (name) => name,
    locked(work) {
      const result = queue.then(work);
      queue = result.catch(() => undefined);
      return result;
    },
  };
}
