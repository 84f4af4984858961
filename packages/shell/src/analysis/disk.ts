import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { decodeText } from "@cuecard/files";
import { type Budget, COST, OverBudget } from "./budget.ts";
import { isWindowsPath, resolvePath } from "./paths.ts";
import type { Stream } from "./unknowns.ts";

export interface Entry {
  name: string;
  kind: "file" | "directory" | "link";
}

const MAX_LISTED = 200_000;
const MAX_READ_BYTES = 16 * 1024 * 1024;

// Installed or generated, and often huge: a walk names them and does not go in.
const NOT_WALKED = new Set(["node_modules", ".git", ".venv", "venv", "__pycache__", ".next", ".turbo", ".cache"]);

/** A read-only view of the file system, under what earlier parts of the command would have made. */
export class Disk {
  /** From each link that the command makes to its target. */
  readonly madeLinks = new Map<string, string>();
  readonly madeFiles = new Map<string, Stream>();
  /** How many names have been listed. */
  listedCount = 0;
  /** The entries that the command adds, by directory. */
  readonly #made = new Map<string, Map<string, Entry["kind"]>>();
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #listings = new Map<string, Entry[]>();
  readonly #budget: Budget;
  #readBytes = 0;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** The absolute path that `path` names from `cwd`. As in the kernel, `..` leaves a symlink's target. */
  resolve(cwd: string, path: string): string {
    if (isWindowsPath(cwd)) return this.#throughLinks(resolvePath(cwd, path));
    const climb = path.length < 4096 ? /^(.*\/)?\.\.(?=\/|$)/s.exec(path) : null;
    if (!climb) return this.#throughLinks(resolve(cwd, path.replace(/^\/proc\/self\/cwd(?=\/|$)/, ".")));
    let directory = isAbsolute(path) ? resolve(cwd, "/") : cwd;
    for (const name of climb[0].split("/")) {
      directory = name === ".." ? dirname(this.realPath(directory)) : this.#throughLinks(join(directory, name));
    }
    return this.#throughLinks(join(directory, path.slice(climb[0].length)));
  }

  realPath(path: string): string {
    return (this.stat(path) && attempt(() => realpathSync.native(path))) ?? path;
  }

  exists(path: string): boolean {
    return this.#madeKind(path) !== undefined || this.stat(path) !== undefined;
  }

  isDirectory(path: string): boolean {
    return this.#madeKind(path) === "directory" || (this.stat(path)?.isDirectory() ?? false);
  }

  /** Notes that the command makes `path`, if it does not exist. */
  make(path: string, kind: Entry["kind"]): void {
    if (this.stat(path)) return;
    this.#made.set(dirname(path), (this.#made.get(dirname(path)) ?? new Map()).set(basename(path), kind));
  }

  isEmpty(path: string): boolean {
    return this.isDirectory(path) ? this.list(path).length === 0 : this.stat(path)?.size === 0;
  }

  /** A directory's entries, sorted. */
  list(directory: string): Entry[] {
    let entries = this.#listings.get(directory);
    if (!entries) {
      if (this.listedCount > MAX_LISTED) throw new OverBudget("The command lists too many files.");
      const found = attempt(() => readdirSync(directory, { withFileTypes: true }));
      entries = (found ?? []).map((entry): Entry => {
        const kind = entry.isDirectory() ? "directory" : entry.isSymbolicLink() ? "link" : "file";
        return { name: entry.name, kind };
      });
      entries.sort((one, other) => (one.name < other.name ? -1 : 1));
      this.listedCount += entries.length;
      this.#listings.set(directory, entries);
    }
    const made = Array.from(this.#made.get(directory) ?? [], ([name, kind]) => ({ name, kind }));
    this.#budget.spend(COST.file + (entries.length + made.length) * 10);
    return [...entries, ...made];
  }

  /**
   * Visits what lies under a directory, nearest first, by its path from there. `visit` returns false to stay out of
   * a directory. Returns the directories that were left unfinished because of `limit`.
   */
  walk(root: string, limit: number, visit: (path: string, entry: Entry) => unknown): string[] {
    if (root.split(sep).includes("node_modules")) return [root];
    const queue = [""];
    let seen = 0;
    for (const [index, prefix] of queue.entries()) {
      for (const entry of this.list(join(root, prefix))) {
        if (++seen > limit) return queue.slice(index).map((left) => resolve(root, left));
        const enters = visit(prefix + entry.name, entry) !== false;
        if (enters && entry.kind === "directory" && !NOT_WALKED.has(entry.name)) queue.push(`${prefix}${entry.name}/`);
      }
    }
    return [];
  }

  /** A regular file's bytes, unless it is over `limit` or too much has been read. */
  read(path: string, limit: number): Buffer | undefined {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size === 0 || stats.size > Math.min(limit, MAX_READ_BYTES - this.#readBytes)) return;
    this.#readBytes += stats.size;
    return attempt(() => readFileSync(path));
  }

  /** The same as text, in whichever encoding it was saved. */
  readText(path: string, limit: number): string | undefined {
    const bytes = this.read(path, limit);
    // A list whose names end in NULs is no UTF-16, which PowerShell begins with a byte order mark.
    const isList = bytes?.includes(0) && (bytes[0] ?? 0) < 0xfe;
    return bytes && (isList ? bytes.toString() : decodeText(bytes));
  }

  stat(path: string): Stats | undefined {
    if (!this.#stats.has(path)) {
      this.#budget.spend(COST.file);
      this.#stats.set(
        path,
        attempt(() => statSync(path, { throwIfNoEntry: false })),
      );
    }
    return this.#stats.get(path);
  }

  #madeKind(path: string): Entry["kind"] | undefined {
    return this.#made.get(dirname(path))?.get(basename(path));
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
