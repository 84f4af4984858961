import { readRange, transcriptSize } from "./transcript-file.ts";

/** The most that an event holds of a command's output. */
const OUTPUT_LIMIT_BYTES = 64 * 1024;
const GAP = "\n[…]\n";
// Test runners and compilers sum up at the end, so the end gets the larger share.
const START_BYTES = 16 * 1024;
const END_BYTES = OUTPUT_LIMIT_BYTES - START_BYTES - Buffer.byteLength(GAP);

/** A command's output as an event holds it: whole if it is short, or else its start and its end. */
export function limitOutput(output: string): string {
  const isShort = output.length <= OUTPUT_LIMIT_BYTES && Buffer.byteLength(output) <= OUTPUT_LIMIT_BYTES;
  if (isShort) return output;
  const start = Buffer.from(output.slice(0, START_BYTES)).subarray(0, START_BYTES);
  const end = Buffer.from(output.slice(-END_BYTES)).subarray(-END_BYTES);
  return joinEnds(start, end);
}

/** The same, for a long output that the host has saved in a file. Undefined if there is no such file. */
export function readSavedOutput(path: string | undefined): string | undefined {
  const size = transcriptSize(path);
  if (!path || !size) return undefined;
  const text =
    size <= OUTPUT_LIMIT_BYTES
      ? readRange(path, 0, size).toString()
      : joinEnds(readRange(path, 0, START_BYTES), readRange(path, size - END_BYTES, size));
  // Bytes that are not text grow when they are decoded.
  return text ? limitOutput(text) : undefined;
}

/** Leaves out the lines that the cuts go through, since half of a secret would not be recognised as one. */
function joinEnds(start: Buffer, end: Buffer): string {
  const head = start.toString().replace(/\ufffd$/, "");
  const tail = end.toString().replace(/^\ufffd{1,3}/, "");
  const headEnd = head.lastIndexOf("\n");
  const tailStart = tail.trimEnd().indexOf("\n") + 1;
  return (headEnd > 0 ? head.slice(0, headEnd) : head) + GAP + tail.slice(tailStart);
}
