import type { WriteOptions } from "@cuecard/files";
import { memoryStore, type Store } from "./store.ts";

interface Unsaved {
  /** Undefined for a text that was removed. */
  text: string | undefined;
  options: WriteOptions;
  /** What the disk held before, to tell whether another process has written it since. */
  replaces: string | undefined;
}

/** Keeps in memory what could not be written to `disk`, until that can be written again. */
export class FallbackStore implements Store {
  readonly locked: Store["locked"] = memoryStore().locked;
  readonly #disk: Store;
  readonly #unsaved = new Map<string, Unsaved>();
  /** The texts to set aside before they are written over. */
  readonly #damaged = new Set<string>();

  constructor(disk: Store) {
    this.#disk = disk;
  }

  read(name: string): string | undefined {
    return this.#unsaved.has(name) ? this.#unsaved.get(name)?.text : this.#disk.read(name);
  }

  write(name: string, text: string | undefined, options: WriteOptions): void {
    const earlier = this.#unsaved.get(name);
    this.#unsaved.set(name, { text, options, replaces: earlier ? earlier.replaces : this.#disk.read(name) });
  }

  remove(name: string): void {
    this.write(name, undefined, {});
  }

  list(folder: string): ReturnType<Store["list"]> {
    return this.#disk.list(folder);
  }

  setAside(name: string): string {
    this.#damaged.add(name);
    return name;
  }

  /** Tries to write what is held to the disk. True once nothing is left in memory. */
  async flush(): Promise<boolean> {
    if (this.#unsaved.size === 0) return true;
    try {
      await this.#disk.locked(async () => {
        for (const [name, unsaved] of this.#unsaved) {
          this.#save(name, unsaved);
          this.#unsaved.delete(name);
        }
      });
      return true;
    } catch {
      return false;
    }
  }

  #save(name: string, { text, options, replaces }: Unsaved): void {
    const stored = this.#disk.read(name);
    if (stored !== undefined && stored !== replaces) return;
    if (stored !== undefined && this.#damaged.delete(name)) this.#disk.setAside(name);
    if (text === undefined) this.#disk.remove(name);
    else this.#disk.write(name, text, options);
  }
}
