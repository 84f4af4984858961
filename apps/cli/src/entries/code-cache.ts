import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

interface Loaded {
  script: Script;
  exports: unknown;
  cachePath: string;
  /** The first line of the cache: the kinds of work whose functions it holds. */
  kinds: string[];
}

const NEWLINE = 10;

/**
 * Loads the bundles beside an entry file with V8's code cache, because compiling them takes longer than running them.
 * V8 compiles a function when it is first called, so the cache is saved again after each new kind of work.
 */
export class BundleLoader {
  readonly #directory: string;
  readonly #cacheDirectory: string;
  readonly #build: string;
  readonly #loaded = new Map<string, Loaded>();

  constructor(directory: string, cacheDirectory: string, build: string) {
    this.#directory = directory;
    this.#cacheDirectory = cacheDirectory;
    this.#build = build;
  }

  /** Like `require`. */
  load = (name: string): unknown => {
    if (!name.startsWith("./")) return require(name);
    const known = this.#loaded.get(name);
    if (known) return known.exports;
    const filename = this.#directory + name.slice(1);
    const cachePath = `${this.#cacheDirectory}${name.slice(1)}.cache`;
    const { kinds, data } = this.#readCache(cachePath);
    const source = `(function (module, exports, require, __filename) {${readFileSync(filename).toString()}\n})`;
    const script = new Script(source, { filename, ...(data && { cachedData: data }) });
    const module = { exports: {} };
    script.runInThisContext()(module, module.exports, this.load, filename);
    this.#loaded.set(name, {
      script,
      exports: module.exports,
      cachePath,
      kinds: script.cachedDataRejected ? [] : kinds,
    });
    return module.exports;
  };

  /** Saves the cache of each loaded bundle that has not done this kind of work before. */
  save(work: string): void {
    const kind = `${work} ${[...this.#loaded.keys()].join("")}`;
    for (const { script, cachePath, kinds } of this.#loaded.values()) {
      if (kinds.includes(kind)) continue;
      const temporary = `${cachePath}.${process.pid}`;
      try {
        mkdirSync(this.#cacheDirectory, { recursive: true });
        writeFileSync(temporary, `${[this.#build, ...kinds, kind].join("\t")}\n`);
        writeFileSync(temporary, script.createCachedData(), { flag: "a" });
        renameSync(temporary, cachePath);
      } catch {
        // Without a cache everything works, only more slowly.
        try {
          rmSync(temporary, { force: true });
        } catch {}
        return;
      }
    }
  }

  #readCache(path: string): { kinds: string[]; data?: Buffer } {
    try {
      const bytes = readFileSync(path);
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
