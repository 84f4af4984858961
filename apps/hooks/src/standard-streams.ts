import { fstatSync, readSync, writeSync } from "node:fs";
import { errorCode } from "@cuecard/files";

// Node's streams take longer to load than the rest of a hook takes to run, so these use the descriptors.

export type Input =
  { payload: unknown } | { problem: "empty" | "not-json" | "never-closed" } | { problem: "too-large"; head: string };

export const INPUT_LIMIT_BYTES = 64 * 1024 * 1024;
const IDLE_LIMIT_MS = 1000;
const TOTAL_LIMIT_MS = 15_000;
const PARSED_BYTES_PER_MS = 32 * 1024;
const HEAD_BYTES = 64 * 1024;

const sleep = (ms: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** One JSON value from stdin. It is taken as soon as it is whole, since some hosts never close the pipe. */
export function readInput(): Input {
  stopBlocking();
  const deadline = Date.now() + TOTAL_LIMIT_MS;
  let bytes = Buffer.allocUnsafeSlow(HEAD_BYTES);
  let [length, tried, lastData] = [0, 0, Date.now()];
  for (;;) {
    if (length > INPUT_LIMIT_BYTES) return { problem: "too-large", head: bytes.toString("utf8", 0, HEAD_BYTES) };
    if (length === bytes.length) bytes = Buffer.concat([bytes], Math.min(length * 8, INPUT_LIMIT_BYTES + 1));
    const count = readSome(bytes, length);
    if (count) {
      length += count;
      lastData = Date.now();
      continue;
    }
    const isClosed = count === 0;
    // A pause in a long input is usually just the pipe filling up, and parsing at each one would take for ever.
    const hasPaused = Date.now() - lastData >= Math.floor(length / PARSED_BYTES_PER_MS);
    if (length > tried && (isClosed || hasPaused)) {
      tried = length;
      const payload = parse(bytes.toString("utf8", 0, length));
      if (payload !== undefined) return { payload };
    }
    if (isClosed) return { problem: length === 0 ? "empty" : "not-json" };
    if ((length === tried && Date.now() - lastData > IDLE_LIMIT_MS) || Date.now() > deadline)
      return { problem: "never-closed" };
    sleep(0.2);
  }
}

/** Undefined when there is nothing to read yet. */
function readSome(bytes: Buffer, offset: number): number | undefined {
  try {
    return readSync(0, bytes, offset, bytes.length - offset, null);
  } catch (error) {
    return errorCode(error) === "EAGAIN" ? undefined : 0;
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
  } catch {
    return undefined;
  }
}

interface PipeBinding {
  Pipe: new (type: number) => { open(descriptor: number): number };
}

/** A blocking read cannot be given up. Opening stdin as a pipe makes it non-blocking. */
function stopBlocking(): void {
  try {
    const { Pipe } = (process as unknown as { binding(name: string): PipeBinding }).binding("pipe_wrap");
    if (new Pipe(0).open(0) === 0) return;
  } catch {
    // The public way below has the same effect, and is only slower.
  }
  try {
    if (!fstatSync(0).isFile()) process.stdin.pause();
  } catch {
    // With no stdin at all, the read finds it closed.
  }
}

/** The launcher hands over the host's end as descriptor 3, out of reach of whatever a plugin or its child prints. */
export function writeOutput(text: string): void {
  const descriptor = process.argv.includes("--reply-to-3") ? 3 : 1;
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") return;
      sleep(1);
    }
  }
}
