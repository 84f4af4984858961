import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isMissing, type WriteOptions, withLock, writeFileAtomic } from "@cuecard/files";

/** Named texts, with one lock over them all. */
export interface Store {
  read(name: string): string | undefined;
  write(name: string, text: string, options: WriteOptions): void;
  remove(name: string): void;
  /** The texts directly in a folder, by their names there, with the time of their last change. */
  list(folder: string): { name: string; changedAt: number }[];
  /** Moves a text out of the way, unchanged, and gives its new name. */
  setAside(name: string): string;
  locked<T>(work: () => Promise<T>): Promise<T>;
}

export const STATE_DIRECTORY = ".cuecard";

/** Makes the state directory, which keeps itself out of git. */
export function prepareStateDirectory(directory: string): void {
  const ignoreFile = join(directory, ".gitignore");
  if (existsSync(ignoreFile)) return;
  mkdirSync(directory, { recursive: true });
  writeFileAtomic(ignoreFile, "*\n");
}

export function fileStore(directory: string): Store {
  return {
    read(name) {
      const path = `${directory}/${name}`;
      try {
        // Most names are absent, and building an error costs more than looking.
        return existsSync(path) ? readFileSync(path, "utf8") : undefined;
      } catch (error) {
        // What cannot be read is damaged, not absent: it must not be overwritten.
        return isMissing(error) ? undefined : "";
      }
    },
    write: (name, text, options) => writeFileAtomic(`${directory}/${name}`, text, options),
    remove: (name) => rmSync(`${directory}/${name}`, { force: true }),
    list(folder) {
      const path = `${directory}/${folder}`;
      if (!existsSync(path)) return [];
      return readdirSync(path).flatMap((name) => {
        const stats = statSync(`${path}/${name}`, { throwIfNoEntry: false });
        return stats?.isFile() ? [{ name, changedAt: stats.mtimeMs }] : [];
      });
    },
    setAside(name) {
      let count = 1;
      while (existsSync(join(directory, `${name}.damaged-${count}`))) count++;
      renameSync(join(directory, name), join(directory, `${name}.damaged-${count}`));
      return `${name}.damaged-${count}`;
    },
    locked(work) {
      prepareStateDirectory(directory);
      return withLock(`${directory}/lock`, work);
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
