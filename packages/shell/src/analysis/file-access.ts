import { dirname, isAbsolute, join } from "node:path";
import type { Effect } from "@cuecard/core";
import { type Analysis, strongerOf } from "./analysis.ts";
import { COST, MAX_COMMAND_LENGTH } from "./budget.ts";
import { mentionText, mentionUnknownPath } from "./mentions.ts";
import { isKnown } from "./unknowns.ts";

/** How many files of a directory that is written whole are listed. */
export const MAX_TREE_FILES = 200;

const DEVICE = /^\/dev\/(null|zero|full|u?random|tty\w*|pts\/\d+|std(in|out|err)|fd\/.+)$|^\/proc\/self\/fd\//;

/** Records what one program or redirection does to files. Paths are taken as the command spells them. */
export class FileAccess {
  readonly analysis: Analysis;
  /** It holds an unknown after `cd "$somewhere"`. */
  cwd: string;
  effect: Effect = "none";
  /** The absolute paths of the files that it writes one by one. */
  readonly written: string[] = [];
  /** The files and whole directories that it takes away. Each is absolute, or holds an unknown. */
  readonly removed: string[] = [];

  constructor(analysis: Analysis, cwd: string) {
    this.analysis = analysis;
    this.cwd = cwd;
  }

  /** The absolute path, or a path with an unknown in it. */
  resolve(path: string): string {
    this.analysis.budget.spend(COST.word + this.cwd.length);
    if (isKnown(path) && (isKnown(this.cwd) || isAbsolute(path)))
      return this.analysis.disk.resolve(this.knownCwd, path);
    return isAbsolute(path) || !isKnown(path.charAt(0)) ? path : `${this.cwd}/${path}`;
  }

  /** The working directory, or the best stand-in for an unknown one. */
  get knownCwd(): string {
    return isKnown(this.cwd) ? this.cwd : this.analysis.cwd;
  }

  exists(path: string): boolean {
    return this.analysis.disk.exists(this.resolve(path));
  }

  isDirectory(path: string): boolean {
    return this.analysis.disk.isDirectory(this.resolve(path));
  }

  raise(effect: Effect): void {
    this.effect = strongerOf(this.effect, effect);
    this.analysis.effect = strongerOf(this.analysis.effect, effect);
  }

  /** A read of a file, or a search of a directory. */
  read(path: string): void {
    const absolute = this.#nameable(path);
    if (absolute) this.analysis[this.analysis.disk.isDirectory(absolute) ? "searches" : "reads"].add(absolute);
  }

  /** A look at a directory's names. A file that is only listed is neither read nor searched. */
  list(path: string): void {
    const absolute = this.#nameable(path);
    if (absolute && this.analysis.disk.isDirectory(absolute)) this.analysis.searches.add(absolute);
  }

  /** Returns the absolute path, if it is known and is no device. */
  write(path: string): string | undefined {
    const absolute = this.#change(path);
    if (absolute && !this.analysis.disk.exists(absolute)) this.analysis.disk.make(absolute, "file");
    if (absolute) this.written.push(absolute);
    return absolute;
  }

  #change(path: string): string | undefined {
    const absolute = this.resolve(path);
    if (path === "" || DEVICE.test(absolute)) return undefined;
    if (/^\/dev\/(tcp|udp)\//.test(absolute)) return void this.raise("unknown");
    this.raise("changes");
    if (isKnown(absolute)) this.analysis.writes.add(absolute);
    else this.#changeUnknown(isKnown(this.cwd) ? path : absolute);
    return isKnown(absolute) ? absolute : undefined;
  }

  #changeUnknown(path: string): void {
    this.analysis.unknownTargets.push(path);
    mentionUnknownPath(this.analysis, this.knownCwd, path);
  }

  /** A write to a path and to everything under it. Returns what was listed. */
  writeTree(path: string): string[] {
    const { disk, trees, writes } = this.analysis;
    const root = this.#change(path);
    if (root === undefined) return [];
    const written = [root];
    if (disk.isDirectory(root) && (path.endsWith("/") || !this.#isLink(root))) {
      trees.add(root);
      disk.walk(root, MAX_TREE_FILES, (name, entry) => entry.kind === "directory" || written.push(join(root, name)));
      for (const file of written) writes.add(file);
    }
    return written;
  }

  remove(path: string): void {
    const absolute = this.#change(path);
    if (absolute) this.analysis.deletes.add(absolute);
    // Only an empty directory can be removed this way.
    if (!this.isDirectory(path)) this.#noteRemoved(path);
  }

  removeTree(path: string): void {
    for (const absolute of this.writeTree(path)) this.analysis.deletes.add(absolute);
    this.#noteRemoved(path);
  }

  #noteRemoved(path: string): void {
    const absolute = this.resolve(path);
    if (path === "" || DEVICE.test(absolute)) return;
    // With a slash at its end, a link stands for the directory that it leads to.
    this.removed.push(path.endsWith("/") && isKnown(absolute) ? this.analysis.disk.realPath(absolute) : absolute);
  }

  makeDirectory(path: string): void {
    const { disk } = this.analysis;
    this.raise("changes");
    if (this.isDirectory(path)) return;
    for (let made = this.#change(path); made && !disk.exists(made); made = dirname(made)) disk.make(made, "directory");
  }

  /** Text whose meaning is not known: any path in it may be written. */
  mention(text: string): void {
    this.analysis.budget.spend(COST.word + text.length);
    this.raise("unknown");
    mentionText(this.analysis, this.knownCwd, text);
  }

  /** What a file holds: exact if the command wrote it, else an unknown whose guess is the text on disk. */
  contentOf(path: string): string {
    const { disk, unknowns, budget, flow } = this.analysis;
    const absolute = this.resolve(path);
    const made = disk.madeFiles.get(absolute);
    if (made) return budget.nested(made);
    if (absolute === "/dev/null") return "";
    const content = unknowns.add(`$(< ${path})`, () => disk.readText(absolute, MAX_COMMAND_LENGTH) ?? "");
    return flow.mark(content, flow.traceFile(absolute));
  }

  #nameable(path: string): string | undefined {
    if (path === "" || path === "-") return undefined;
    const absolute = this.resolve(path);
    return isKnown(absolute) && !DEVICE.test(absolute) ? absolute : undefined;
  }

  #isLink(path: string): boolean {
    const { disk } = this.analysis;
    return disk.realPath(path) !== join(disk.realPath(dirname(path)), path.slice(dirname(path).length));
  }
}
