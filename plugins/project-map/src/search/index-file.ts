// The search index is one file of columns, so that a hook reads only the few ranges that its query needs.

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { writeFileAtomic } from "@cuecard/files";
import type { Layout } from "../store/layout.ts";

/** Raise it when a column's meaning, or the way that terms are made, changes. */
const VERSION = 1;
const HEADER_BYTES = 2048;

/** Files are numbered in the order of their paths. A column of `Starts` says where each item of another begins. */
export type Column =
  | `${"path" | "outline"}${"Starts" | "Bytes"}`
  | `${"text" | "path" | "names"}Lengths`
  | `commit${"Term" | "File"}${"Starts" | "s"}`
  | "hashes"
  | "kinds"
  | "scores"
  | "testedFiles"
  | "keys"
  | "keySamples"
  | "postingStarts"
  | "postings";

export type Columns = Record<Column, Uint32Array>;

interface Header {
  version: number;
  bytes: number;
  /** Names the commits that the history columns were made from. */
  history: string;
  columns: Record<Column, [offset: number, length: number]>;
}

export interface IndexFile {
  history: string;
  countItems(column: Column): number;
  /** A whole column, which is kept for as long as the file is open. */
  read(column: Column): Uint32Array;
  readRange(column: Column, from: number, to: number): Uint32Array;
  close(): void;
}

function indexPath(layout: Layout): string {
  return `${layout.store}/search/index.bin`;
}

export function writeIndexFile(layout: Layout, history: string, columns: Columns): void {
  const places: Record<string, [number, number]> = {};
  let bytes = HEADER_BYTES;
  for (const [name, values] of Object.entries(columns)) {
    places[name] = [bytes, values.length];
    bytes += values.byteLength;
  }
  const header = Buffer.alloc(HEADER_BYTES, " ");
  header.write(JSON.stringify({ version: VERSION, bytes, history, columns: places }));
  writeFileAtomic(indexPath(layout), Buffer.concat([header, ...Object.values(columns).map(viewBytes)]));
}

/** Undefined where the index is missing, cut short, or of another version. */
export function openIndexFile(layout: Layout): IndexFile | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(indexPath(layout), "r");
    const bytes = Buffer.alloc(HEADER_BYTES);
    readSync(descriptor, bytes, 0, HEADER_BYTES, 0);
    const header = JSON.parse(bytes.toString()) as Header;
    if (header.version === VERSION && header.bytes === fstatSync(descriptor).size) return readFrom(descriptor, header);
  } catch {
    // The next update makes it again.
  }
  if (descriptor !== undefined) closeSync(descriptor);
  return undefined;
}

function readFrom(descriptor: number, { history, columns }: Header): IndexFile {
  const loaded = new Map<Column, Uint32Array>();
  const readRange = (column: Column, from: number, to: number): Uint32Array => {
    const whole = loaded.get(column);
    if (whole) return whole.subarray(from, to);
    const [offset, length] = columns[column];
    const values = new Uint32Array(Math.max(0, Math.min(to, length) - from));
    if (values.length > 0) readSync(descriptor, values, 0, values.byteLength, offset + from * 4);
    return values;
  };
  return {
    history,
    countItems: (column) => columns[column][1],
    read(column) {
      const whole = readRange(column, 0, columns[column][1]);
      loaded.set(column, whole);
      return whole;
    },
    readRange,
    close: () => closeSync(descriptor),
  };
}

export function viewBytes(values: Uint32Array): Buffer {
  return Buffer.from(values.buffer, values.byteOffset, values.byteLength);
}

/** Text as a column holds it: UTF-8, filled up with spaces to a multiple of four bytes. */
export function encodeJson(value: unknown): Uint32Array {
  const text = JSON.stringify(value);
  const encoded = new Uint32Array(Math.ceil(Buffer.byteLength(text) / 4));
  viewBytes(encoded).fill(" ").write(text);
  return encoded;
}

export function decodeJson<Value>(encoded: Uint32Array): Value {
  return JSON.parse(viewBytes(encoded).toString()) as Value;
}

/** Lists of numbers as two columns: where each list starts, and all of them in a row. */
export function joinLists(lists: ArrayLike<number>[]): [starts: Uint32Array, values: Uint32Array] {
  const starts = new Uint32Array(lists.length + 1);
  for (const [index, list] of lists.entries()) starts[index + 1] = (starts[index] ?? 0) + list.length;
  const values = new Uint32Array(starts[lists.length] ?? 0);
  for (const [index, list] of lists.entries()) values.set(list, starts[index]);
  return [starts, values];
}

export function splitLists(starts: Uint32Array, values: Uint32Array): Uint32Array[] {
  return Array.from({ length: starts.length - 1 }, (_, index) => values.subarray(starts[index], starts[index + 1]));
}
