import { fstatSync, readSync } from "node:fs";
import { INPUT_LIMIT_BYTES, type InputProblem } from "@cuecard/runtime";

/** A hook's payload. With a `problem`, it holds only the short strings that could be made out. */
export interface Input {
  payload: unknown;
  problem?: InputProblem;
}

/** Gives the bytes that have arrived since the last call, `end` when no more can, or undefined if none have yet. */
export type Source = () => Buffer | "end" | undefined;

const IDLE_LIMIT_MS = 1000;
const TOTAL_LIMIT_MS = 15_000;
const PARSED_BYTES_PER_MS = 32 * 1024;
const HEAD_BYTES = 64 * 1024;

/** Reads one JSON value. It is taken as soon as it is whole, since some hosts never close the pipe. */
export async function readInput(source: Source, idleLimitMs: number = IDLE_LIMIT_MS): Promise<Input> {
  const deadline = Date.now() + TOTAL_LIMIT_MS;
  const chunks: Buffer[] = [];
  let length = 0;
  let parsedLength = 0;
  let lastDataAt = Date.now();
  const giveUp = (problem: InputProblem): Input => ({ payload: salvageStrings(chunks), problem });

  while (length <= INPUT_LIMIT_BYTES) {
    const chunk = source();
    if (chunk !== undefined && chunk !== "end") {
      chunks.push(chunk);
      length += chunk.length;
      lastDataAt = Date.now();
      continue;
    }
    const idleMs = Date.now() - lastDataAt;
    // A pause in a long input is usually just the pipe filling up, and parsing at each one would take for ever.
    const hasPaused = idleMs >= Math.floor(length / PARSED_BYTES_PER_MS);
    if (length > parsedLength && (chunk === "end" || hasPaused)) {
      parsedLength = length;
      const payload = parse(Buffer.concat(chunks).toString());
      if (payload !== undefined) return { payload };
    }
    if (chunk === "end") return giveUp(length === 0 ? "empty" : "not-json");
    const isIdle = length === parsedLength && idleMs > idleLimitMs;
    if (isIdle || Date.now() > deadline) return giveUp("never-closed");
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  return giveUp("too-large");
}

/** A file that may still be growing, for as long as `isGrowing` says. */
export function fileSource(descriptor: number, isGrowing: () => boolean): Source {
  let position = 0;
  const readMore = (): Buffer | undefined => {
    const unread = Math.min(fstatSync(descriptor).size - position, INPUT_LIMIT_BYTES + 1);
    if (unread <= 0) return undefined;
    const bytes = Buffer.allocUnsafe(unread);
    const count = readSync(descriptor, bytes, 0, unread, position);
    position += count;
    return bytes.subarray(0, count);
  };
  // The last bytes may arrive between the first look and the writer's end.
  return () => readMore() ?? (isGrowing() ? undefined : (readMore() ?? "end"));
}

export function stdinSource(isGrowing: () => boolean): Source {
  try {
    if (fstatSync(0).isFile()) return fileSource(0, isGrowing);
  } catch {
    return () => "end";
  }
  const arrived: Buffer[] = [];
  let hasEnded = false;
  const end = (): void => {
    hasEnded = true;
  };
  process.stdin.on("data", (chunk: Buffer) => arrived.push(chunk));
  process.stdin.on("end", end).on("error", end);
  return () => arrived.shift() ?? (hasEnded ? "end" : undefined);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return undefined;
  }
}

/** The first value of each key with a short, plain string, which is enough for an adapter to tell the event. */
function salvageStrings(chunks: Buffer[]): Record<string, string> {
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const head = Buffer.concat(chunks, Math.min(length, HEAD_BYTES)).toString();
  const pairs = [...head.matchAll(/"(\w{1,40})"\s*:\s*"([^"\\]{0,1000})"/g)];
  return Object.fromEntries(pairs.reverse().map(([, key, value]) => [key, value]));
}
