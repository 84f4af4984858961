import { closeSync, openSync, readSync, statSync } from "node:fs";

const NEWLINE = 10;
const FIRST_CHUNK_BYTES = 32 * 1024;
const CHUNK_BYTES = 1024 * 1024;

/** Undefined where there is no such file. */
export function transcriptSize(path: string | undefined): number | undefined {
  try {
    const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
    return stats?.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

/** Empty where the file cannot be read: a transcript only corrects the ledger, and must never stop a guard. */
export function readRange(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, end - start));
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } catch {
    return bytes.subarray(0, 0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The lines before `end`, last first, read only as far as they are taken. */
export function* linesBackward(path: string, end: number): Generator<Buffer> {
  let rest: Buffer = Buffer.alloc(0);
  for (let position = end, size = FIRST_CHUNK_BYTES; position > 0; size = Math.max(CHUNK_BYTES, rest.length)) {
    const start = Math.max(0, position - size);
    rest = Buffer.concat([readRange(path, start, position), rest]);
    position = start;
    for (let at = rest.lastIndexOf(NEWLINE); at >= 0; at = rest.lastIndexOf(NEWLINE)) {
      if (at + 1 < rest.length) yield rest.subarray(at + 1);
      rest = rest.subarray(0, at);
    }
  }
  if (rest.length > 0) yield rest;
}

/** The complete lines between two offsets, each with the offset after it. */
export function* linesForward(path: string, start: number, end: number): Generator<[Buffer, number]> {
  for (let position = start, size = CHUNK_BYTES; position < end; ) {
    const chunk = readRange(path, position, Math.min(end, position + size));
    let from = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, from)) {
      yield [chunk.subarray(from, at), position + at + 1];
      from = at + 1;
    }
    if (chunk.length < size) return;
    position += from;
    if (from === 0) size *= 2;
  }
}
