import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DiagnosticError, messageOf } from "@cuecard/core";
import { encodingOf, errorCode, isMissing, isWithin, relativePath, writeFileAtomic } from "@cuecard/files";

/** A file as `init` and `uninstall` report it. */
export interface TouchedFile {
  /** Relative to the root. */
  path: string;
  change: "created" | "updated" | "removed";
}

/** A change to a file, not yet made. Undefined bytes are no file. */
export interface Edit {
  path: string;
  before: Buffer | undefined;
  after: Buffer | undefined;
}

export const SIZE_LIMIT: number = 8 * 1024 * 1024;

/** Changes to files, gathered first so that one file that cannot be changed leaves all as they were. */
export class Edits {
  readonly #root: string;
  readonly #edits = new Map<string, Edit>();

  constructor(root: string) {
    this.#root = root;
  }

  of(file: string): Edit {
    const path = resolve(this.#root, file);
    const before = this.#edits.has(path) ? undefined : readBytes(path);
    const edit = this.#edits.get(path) ?? { path, before, after: before };
    this.#edits.set(path, edit);
    return edit;
  }

  /** Sets a file of cuecard's own. */
  put(file: string, text: string | undefined): void {
    this.of(file).after = text === undefined ? undefined : Buffer.from(text);
  }

  /** Changes someone else's file, keeping its encoding. An empty text is no file. */
  change(file: string, change: (text: string) => string): void {
    const edit = this.of(file);
    edit.after = changedBytes(edit.after, change);
  }

  get changed(): Edit[] {
    return [...this.#edits.values()].filter(({ before, after }) => !isSame(before, after));
  }

  get touched(): TouchedFile[] {
    return this.changed.map(({ path, before, after }) => ({
      path: relativePath(this.#root, path),
      change: !before ? "created" : after ? "updated" : "removed",
    }));
  }

  /** If a file cannot be written, those written before it are put back. */
  apply(): void {
    const done: Edit[] = [];
    for (const edit of this.changed) {
      try {
        this.#write(edit.path, edit.after);
        done.push(edit);
      } catch (error) {
        for (const { path, before } of done) this.#write(path, before);
        throw unwritable(edit.path, error);
      }
    }
  }

  #isBelowRoot(folder: string): boolean {
    return folder !== this.#root && isWithin(this.#root, folder);
  }

  #write(path: string, bytes: Buffer | undefined): void {
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    const target = !isLink ? path : existsSync(path) ? realpathSync(path) : resolve(dirname(path), readlinkSync(path));
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    if (bytes) {
      writeFileAtomic(target, bytes, { durable: true, ...(mode && { mode }) });
      return;
    }
    rmSync(target, { force: true });
    try {
      for (let folder = dirname(path); this.#isBelowRoot(folder); folder = dirname(folder)) rmdirSync(folder);
    } catch {
      // The folder holds something else.
    }
  }
}

export const isSame = (a: Buffer | undefined, b: Buffer | undefined): boolean => (a && b ? a.equals(b) : a === b);

function unwritable(path: string, error: unknown): DiagnosticError {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  // Codex's sandbox leaves an empty file named .codex: https://github.com/openai/codex/issues/16088
  const isFileInTheWay = !statSync(folder).isDirectory();
  const cause = isFileInTheWay ? `${folder} is a file, not a directory` : (errorCode(error) ?? messageOf(error));
  return new DiagnosticError({
    code: "file_unwritable",
    message: `${path} cannot be written: ${cause}.`,
    target: path,
    fix: `${isFileInTheWay ? "Delete or rename that file" : "Make it writable"} and run the command again. Nothing was changed.`,
  });
}

function readBytes(path: string): Buffer | undefined {
  try {
    if (statSync(path).size > SIZE_LIMIT) throw new Error("it is over the limit of 8 MB");
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    const message = `${path} cannot be read: ${errorCode(error) ?? messageOf(error)}.`;
    throw new DiagnosticError({ code: "file_unreadable", message, target: path, fix: "Make it a readable text file." });
  }
}

/** The bytes of a changed text, in the encoding and with the byte order mark that it had. */
export function changedBytes(bytes: Buffer | undefined, change: (text: string) => string): Buffer | undefined {
  const given = bytes ?? Buffer.alloc(0);
  const encoding = given.length % 2 === 0 ? encodingOf(given) : "utf8";
  const swap = (buffer: Buffer): Buffer => (encoding === "utf16be" ? Buffer.from(buffer).swap16() : buffer);
  // Latin-1 gives back any bytes as they were.
  const isUtf8 = Buffer.from(given.toString()).equals(given);
  const codec = encoding !== "utf8" ? "utf16le" : isUtf8 ? "utf8" : "latin1";
  const whole = swap(given).toString(codec);
  const text = whole.replace(/^\ufeff/, "");
  const changed = change(text);
  if (changed === text) return bytes;
  return changed === "" ? undefined : swap(Buffer.from(whole.slice(0, whole.length - text.length) + changed, codec));
}
