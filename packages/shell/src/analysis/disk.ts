import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { type Budget, COST } from "./budget.ts";
import type { Stream } from "./unknowns.ts";

export interface Entry {
  name: string;
  kind: "file" | "directory" | "link";
}

const MAX_LISTED = 30_000;
const MAX_READ_BYTES = 16 * 1024 * 1024;

// Installed or generated, and often huge: a walk names them and does not go in.
const NOT_WALKED = new Set(["node_modules", ".git", ".venv", "venv", "__pycache__", ".next", ".turbo", ".cache"]);

/** A read-only view of the file system, under what earlier parts of the command would have made. */
export class Disk {
  readonly madeDirectories = new Set<string>();
  /** From each link that the command makes to its target. */
  readonly madeLinks = new Map<string, string>();
  readonly madeFiles = new Map<string, Stream>();
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #listings = new Map<string, Entry[]>();
  readonly #budget: Budget;
  #listed = 0;
  #readBytes = 0;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** The absolute path that `path` names from `cwd`. As in the kernel, `..` leaves a symlink's target. */
  resolve(cwd: string, path: string): string {
    const climb = path.length < 4096 ? /^(.*\/)?\.\.(?=\/|$)/s.exec(path) : null;
    if (!climb) return this.#throughLinks(resolve(cwd, path.replace(/^\/proc\/self\/cwd(?=\/|$)/, ".")));
    let directory = isAbsolute(path) ? resolve(cwd, "/") : cwd;
    for (const name of climb[0].split("/")) {
      directory = name === ".." ? dirname(this.realPath(directory)) : this.#throughLinks(join(directory, name));
    }
    return this.#throughLinks(join(directory, path.slice(climb[0].length)));
  }

  realPath(path: string): string {
    return (this.#stat(path) && attempt(() => realpathSync.native(path))) ?? path;
  }

  exists(path: string): boolean {
    return this.madeDirectories.has(path) || this.madeFiles.has(path) || this.#stat(path) !== undefined;
  }

  isDirectory(path: string): boolean {
    return this.madeDirectories.has(path) || (this.#stat(path)?.isDirectory() ?? false);
  }

  isEmpty(path: string): boolean {
    return this.isDirectory(path) ? this.list(path).length === 0 : this.#stat(path)?.size === 0;
  }

  /** A directory's entries, sorted; none once too many have been listed. */
  list(directory: string): Entry[] {
    let entries = this.#listings.get(directory);
    if (!entries) {
      const found = this.#listed < MAX_LISTED && attempt(() => readdirSync(directory, { withFileTypes: true }));
      entries = (found || []).map((entry): Entry => {
        const kind = entry.isDirectory() ? "directory" : entry.isSymbolicLink() ? "link" : "file";
        return { name: entry.name, kind };
      });
      entries.sort((one, other) => (one.name < other.name ? -1 : 1));
      this.#listed += entries.length;
      this.#listings.set(directory, entries);
    }
    this.#budget.spend(COST.file + entries.length * 10);
    return entries;
  }

  /**
   * Visits what lies under a directory, nearest first, by its path from there. `visit` returns false to stay out of
   * a directory. The result is false if `limit` cut the walk short.
   */
  walk(root: string, limit: number, visit: (path: string, entry: Entry) => unknown): boolean {
    if (root.split(sep).includes("node_modules")) return false;
    const queue = [""];
    let seen = 0;
    for (const prefix of queue) {
      for (const entry of this.list(join(root, prefix))) {
        if (++seen > limit) return false;
        const enters = visit(prefix + entry.name, entry) !== false;
        if (enters && entry.kind === "directory" && !NOT_WALKED.has(entry.name)) queue.push(`${prefix}${entry.name}/`);
      }
    }
    return true;
  }

  /** A regular file's bytes, unless it is over `limit` or too much has been read. */
  read(path: string, limit: number): Buffer | undefined {
    const stats = this.#stat(path);
    if (!stats?.isFile() || stats.size === 0 || stats.size > Math.min(limit, MAX_READ_BYTES - this.#readBytes)) return;
    this.#readBytes += stats.size;
    return attempt(() => readFileSync(path));
  }

  #stat(path: string): Stats | undefined {
    if (!this.#stats.has(path)) {
      this.#budget.spend(COST.file);
      this.#stats.set(
        path,
        attempt(() => statSync(path, { throwIfNoEntry: false })),
      );
    }
    return this.#stats.get(path);
  }

  #throughLinks(path: string): string {
    this.#budget.spend(path.length + this.madeLinks.size * 10);
    for (const [link, target] of this.madeLinks) {
      if (path === link || path.startsWith(link + sep)) return target + path.slice(link.length);
    }
    return path;
  }
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
