import { closeSync, openSync, readSync, statSync } from "node:fs";

const NEWLINE = 10;
const FIRST_CHUNK_BYTES = 32 * 1024;
const CHUNK_BYTES = 1024 * 1024;
/** A longer line is skipped, since parsing it would take several times its size in memory. */
const LONGEST_LINE_BYTES = 32 * 1024 * 1024;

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
  return readInto(Buffer.allocUnsafe(Math.max(0, end - start)), path, start);
}

function readInto(bytes: Buffer, path: string, start: number): Buffer {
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

/** Reads one chunk after another into the same memory. The first is small, since often a few lines are enough. */
class ChunkReader {
  readonly #path: string;
  #memory: Buffer = Buffer.allocUnsafe(FIRST_CHUNK_BYTES);
  #chunk: Buffer = Buffer.alloc(0);
  #start = 0;
  /** The most that the next chunk can hold. */
  capacity: number = FIRST_CHUNK_BYTES;

  constructor(path: string) {
    this.#path = path;
  }

  readChunk(start: number, end: number): Buffer {
    if (this.#memory.length < end - start) this.#memory = Buffer.allocUnsafe(CHUNK_BYTES);
    this.#chunk = readInto(this.#memory.subarray(0, end - start), this.#path, start);
    this.#start = start;
    this.capacity = CHUNK_BYTES;
    return this.#chunk;
  }

  /** A line that does not lie within the latest chunk is read by itself. One that is too long is empty. */
  readLine(start: number, end: number): Buffer {
    const isInChunk = start >= this.#start && end <= this.#start + this.#chunk.length;
    if (isInChunk) return this.#chunk.subarray(start - this.#start, end - this.#start);
    return end - start > LONGEST_LINE_BYTES ? Buffer.alloc(0) : readRange(this.#path, start, end);
  }
}

/** The lines before `end`, last first, read only as far as they are taken. Each is valid until the next is taken. */
export function* linesBackward(path: string, end: number): Generator<Buffer> {
  const reader = new ChunkReader(path);
  let lineEnd = end;
  for (let position = end; position > 0; ) {
    const start = Math.max(0, position - reader.capacity);
    const chunk = reader.readChunk(start, position);
    for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = chunk.subarray(0, at).lastIndexOf(NEWLINE)) {
      const lineStart = start + at + 1;
      if (lineStart < lineEnd) yield reader.readLine(lineStart, lineEnd);
      lineEnd = lineStart - 1;
    }
    position = start;
  }
  if (lineEnd > 0) yield reader.readLine(0, lineEnd);
}

/** The complete lines between two offsets, each with the offset after it. Each is valid until the next is taken. */
export function* linesForward(path: string, start: number, end: number): Generator<[Buffer, number]> {
  const reader = new ChunkReader(path);
  let lineStart = start;
  for (let position = start; position < end; ) {
    const chunk = reader.readChunk(position, Math.min(end, position + reader.capacity));
    if (chunk.length === 0) return;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) {
      const lineEnd = position + at;
      yield [reader.readLine(lineStart, lineEnd), lineEnd + 1];
      lineStart = lineEnd + 1;
    }
    position += chunk.length;
  }
}
