import type { Definition } from "../parse/facts.ts";
import type { Layout } from "../store/layout.ts";
import { type Field, toKey } from "./fields.ts";
import { type Column, decodeJson, type IndexFile, openIndexFile, splitLists } from "./index-file.ts";
import type { Term } from "./terms.ts";

/** Every so many keys, one is copied to `keySamples`, which says what part of `keys` to read. */
export const KEYS_PER_SAMPLE = 512;

/** The values of the column `kinds`. */
export const KINDS = { product: 0, test: 1, testData: 2, docs: 3, other: 4 } as const;

export type Outline = [name: string, line: number, endLine: number, signature: string][];

/** A commit as the search sees it. */
export interface Commit {
  terms: Uint32Array;
  files: Uint32Array;
}

/** Answers questions about the stored index. It knows a file by its number. */
export class SearchIndex {
  readonly fileCount: number;
  readonly #file: IndexFile;
  #commits: Commit[] | undefined;

  constructor(file: IndexFile) {
    this.#file = file;
    this.fileCount = file.countItems("hashes");
  }

  readColumn(column: Column): Uint32Array {
    return this.#file.read(column);
  }

  /** How many files have a term in a field. */
  countFiles(term: Term, field: Field): number {
    const [from, to] = this.#locate(term, field);
    return to - from;
  }

  /** The files that have a term in a field, as postings. */
  findPostings(term: Term, field: Field): Uint32Array {
    return this.#file.readRange("postings", ...this.#locate(term, field));
  }

  readPath(file: number): string {
    return this.#readJson("path", file);
  }

  /** The number of the file at `path`, if it is mapped. */
  findFile(path: string): number | undefined {
    const file = findLastAtMost(this.fileCount, (each) => this.readPath(each) <= path);
    return file >= 0 && this.readPath(file) === path ? file : undefined;
  }

  readDefinitions(file: number): Definition[] {
    const outline = this.#readJson<Outline>("outline", file);
    return outline.map(([name, line, endLine, signature]) => ({ name, line, endLine, signature }));
  }

  /** The hash that the file's text had, as `hashText` gives it. */
  readHash(file: number): string {
    const [hash = 0] = this.#file.readRange("hashes", file, file + 1);
    return hash.toString(16).padStart(8, "0");
  }

  /** Newest first. */
  readCommits(): Commit[] {
    if (this.#commits) return this.#commits;
    const terms = splitLists(this.readColumn("commitTermStarts"), this.readColumn("commitTerms"));
    const files = splitLists(this.readColumn("commitFileStarts"), this.readColumn("commitFiles"));
    this.#commits = terms.map((each, age) => ({ terms: each, files: files[age] ?? new Uint32Array(0) }));
    return this.#commits;
  }

  #locate(term: Term, field: Field): [from: number, to: number] {
    const key = toKey(term, field);
    const samples = this.readColumn("keySamples");
    const sample = findLastAtMost(samples.length, (each) => (samples[each] ?? 0) <= key);
    const first = Math.max(0, sample) * KEYS_PER_SAMPLE;
    const offset = this.#file.readRange("keys", first, first + KEYS_PER_SAMPLE).indexOf(key);
    if (offset < 0) return [0, 0];
    const [from = 0, to = 0] = this.#file.readRange("postingStarts", first + offset, first + offset + 2);
    return [from, to];
  }

  #readJson<Value>(list: "path" | "outline", file: number): Value {
    const [from = 0, to = 0] = this.#file.readRange(`${list}Starts`, file, file + 2);
    return decodeJson(this.#file.readRange(`${list}Bytes`, from, to));
  }
}

/** Runs `work` on the project's index, and closes it again. Undefined where there is no index that can be read. */
export function withIndex<Result>(layout: Layout, work: (index: SearchIndex) => Result): Result | undefined {
  const file = openIndexFile(layout);
  if (!file) return undefined;
  try {
    return work(new SearchIndex(file));
  } finally {
    file.close();
  }
}

/** A binary search for the last place below `count` that passes `isAtMost`, or -1 where none does. */
function findLastAtMost(count: number, isAtMost: (place: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isAtMost(middle)) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
