import { type Dirent, readdirSync, statSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import { type FullProjectContext, messageOf } from "@cuecard/core";

import { findWorktree, isMissing, isWithin, readTextFile, realPath } from "@cuecard/files";
import { cacheByStamp } from "./cache.ts";
import { type Document, parseDocument } from "./parse-document.ts";

/** A file as it was read. It has a `document`, or else an `error` that says why not. */
export interface ReadFile {
  realPath: string;
  document?: Document;
  error?: string;
}

export interface Listing {
  entries: Dirent[];
  /** The entries by their names in lower case. Of several spellings, the one that sorts first. */
  byName: Map<string, Dirent>;
  error?: string;
}

/** What a cached entry or file is taken to cost, beside its text. */
const OVERHEAD_CHARACTERS = 100;

const readCached = cacheByStamp(readFile, ({ document }) => OVERHEAD_CHARACTERS + (document?.body.length ?? 0));
const listCached = cacheByStamp(listDirectory, ({ entries }) => OVERHEAD_CHARACTERS * (entries.length + 1));

/** The project's files as one event sees them. Each is looked at once, and read only if it has changed. */
export class ProjectFiles {
  readonly root: string;
  /** The directories outside the project whose files the user allows, separated as in PATH. */
  readonly allowed: string;
  readonly cacheDirectory: string | undefined;
  readonly #context: FullProjectContext<unknown>;
  readonly #track: ((path: string) => void) | undefined;
  readonly #files = new Map<string, ReadFile>();
  readonly #listings = new Map<string, Listing>();

  constructor(context: FullProjectContext<unknown>, track?: (path: string) => void) {
    this.root = context.root;
    this.allowed = context.env.CUECARD_RULE_DIRECTORIES ?? "";
    this.cacheDirectory = context.cacheDirectory;
    this.#context = context;
    this.#track = track;
  }

  /** A new view that calls `track` with each absolute path before it reads it. */
  tracking(track: (path: string) => void): ProjectFiles {
    return new ProjectFiles(this.#context, track);
  }

  /** `path` is absolute, or relative to the root. */
  read(path: string): ReadFile {
    const known = this.#files.get(path);
    if (known) return known;
    const absolute = isAbsolute(path) ? path : `${this.root}/${path}`;
    this.#track?.(absolute);
    const file = readCached(absolute);
    this.#files.set(path, file);
    return file;
  }

  /** `directory` is relative to the root and ends in a slash. The root itself is the empty string. */
  list(directory: string): Listing {
    const known = this.#listings.get(directory);
    if (known) return known;
    const absolute = `${this.root}/${directory}`;
    this.#track?.(absolute);
    const listing = listCached(absolute);
    this.#listings.set(directory, listing);
    return listing;
  }

  /** Whether `path`, relative to the root, is a directory or a link to one. */
  isDirectory(path: string): boolean {
    const absolute = `${this.root}/${path}`;
    this.#track?.(absolute);
    try {
      return statSync(absolute, { throwIfNoEntry: false })?.isDirectory() === true;
    } catch {
      // Such as a link to itself.
      return false;
    }
  }

  /** How `path` is spelled below the directory `base`, in any letter case; undefined if it is not there. */
  find(base: string, path: string): string | undefined {
    const slash = path.indexOf("/");
    const first = slash < 0 ? path : path.slice(0, slash);
    const entry = this.list(base).byName.get(first.toLowerCase());
    if (!entry) return undefined;
    return slash < 0 ? base + entry.name : this.find(`${base}${entry.name}/`, path.slice(slash + 1));
  }

  /** Whether a real path may be sent: it lies in the project or its repository, or the user has allowed its place. */
  isAllowed(path: string): boolean {
    if (path.startsWith(`${this.root}/`) || isWithin(this.root, path)) return true;
    const named = this.allowed.split(delimiter).filter(isAbsolute);
    const repository = findWorktree(this.root)?.root ?? this.root;
    return [repository, ...named].some((directory) => isWithin(realPath(directory), path));
  }
}

function readFile(path: string): ReadFile {
  const file = { realPath: realPath(resolve(path)) };
  try {
    const text = readTextFile(path);
    if (text === undefined) return { ...file, error: `${path} does not exist, or is a link to nothing.` };
    if (text.includes("\0")) return { ...file, error: `${path} is not a text file.` };
    return { ...file, document: parseDocument(text) };
  } catch (error) {
    return { ...file, error: messageOf(error) };
  }
}

function listDirectory(path: string): Listing {
  try {
    const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    return { entries, byName: new Map(entries.toReversed().map((entry) => [entry.name.toLowerCase(), entry])) };
  } catch (error) {
    return { entries: [], byName: new Map(), ...(!isMissing(error) && { error: messageOf(error) }) };
  }
}
