import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { Script } from "node:vm";
import type { CacheToSave, saveCaches } from "./save-caches.ts";

const NEWLINE = 10;
const OPENING = "(function (module, exports, require, __filename) {";
const CLOSING = "\n})";

/** More than the everyday bundles and caches. Pages that are never written cost nothing. */
const ROOM_BYTES = 1024 * 1024;

/**
 * Loads the bundles beside an entry file with V8's code cache, because compiling them takes longer than running them.
 * V8 compiles a function when it is first called, so the cache is saved again after each new kind of work.
 */
export class BundleLoader {
  readonly #directory: string;
  readonly #cacheDirectory: string;
  readonly #build: string;
  readonly #modules = new Map<string, unknown>();
  readonly #caches: CacheToSave[] = [];
  /** Every file is read into this, since each new buffer brings the next garbage collection closer. */
  readonly #room = Buffer.allocUnsafeSlow(ROOM_BYTES);

  constructor(directory: string, cacheDirectory: string, build: string) {
    this.#directory = directory;
    this.#cacheDirectory = cacheDirectory;
    this.#build = build;
  }

  /** Like `require`. */
  load = (name: string): unknown => {
    if (!this.#modules.has(name)) this.#modules.set(name, name.startsWith("./") ? this.#run(name) : require(name));
    return this.#modules.get(name);
  };

  /** Saves the cache of each loaded bundle that has not done this kind of work before. */
  save(work: string): void {
    const kind = `${work} ${this.#caches.map(({ name }) => name).join("")}`;
    const due = this.#caches.filter(({ kinds }) => !kinds.includes(kind));
    if (due.length === 0) return;
    const saver = require(`${this.#directory}/save-caches.cjs`) as { saveCaches: typeof saveCaches };
    saver.saveCaches(due, this.#build, kind);
  }

  #run(name: string): unknown {
    const filename = this.#directory + name.slice(1);
    const source = this.#read(filename, OPENING, CLOSING).toString();
    const path = `${this.#cacheDirectory}${name.slice(1)}.cache`;
    const { kinds, data } = this.#readCache(path);
    const script = new Script(source, { filename, ...(data && { cachedData: data }) });
    this.#caches.push({ name, script, path, kinds: script.cachedDataRejected ? [] : kinds });
    const module = { exports: {} };
    script.runInThisContext()(module, module.exports, this.load, filename);
    return module.exports;
  }

  /** The bytes last until the next read. */
  #read(path: string, opening = "", closing = ""): Buffer {
    const room = this.#room;
    const descriptor = openSync(path, "r");
    const start = room.write(opening);
    const end = start + readSync(descriptor, room, start, ROOM_BYTES - start, 0);
    closeSync(descriptor);
    if (end + closing.length < ROOM_BYTES) return room.subarray(0, end + room.write(closing, end));
    return Buffer.concat([Buffer.from(opening), readFileSync(path), Buffer.from(closing)]);
  }

  #readCache(path: string): { kinds: string[]; data?: Buffer } {
    try {
      const bytes = this.#read(path);
      const end = bytes.indexOf(NEWLINE);
      const [build, ...kinds] = bytes.toString("utf8", 0, end).split("\t");
      // V8 itself checks only the length of the source.
      if (build === this.#build) return { kinds, data: bytes.subarray(end + 1) };
    } catch {
      // There is none yet.
    }
    return { kinds: [] };
  }
}
