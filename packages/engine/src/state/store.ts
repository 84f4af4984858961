import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { isMissing, withLock, writeFileAtomic } from "@cuecard/files";

/** Named texts, with one lock over them all. */
export interface Store {
  read(name: string): string | undefined;
  write(name: string, text: string, durable: boolean): void;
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
    write: (name, text, durable) => writeFileAtomic(`${directory}/${name}`, text, { durable }),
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

/** With `beneath`, it stands in for a store that cannot be written: users' data is still read from there. */
export function memoryStore(beneath?: Store): Store {
  const texts = new Map<string, string>();
  let queue: Promise<unknown> = Promise.resolve();
  return {
    read: (name) => texts.get(name) ?? beneath?.read(name),
    write(name, text, durable) {
      if (!(beneath && durable)) texts.set(name, text);
    },
    setAside: (name) => name,
    locked(work) {
      const result = queue.then(work);
      queue = result.catch(() => undefined);
      return result;
    },
  };
}
