import { writeSync } from "node:fs";
import { errorCode } from "@cuecard/files";

/** Writes all of `text` before it returns, since the process exits next. */
export function writeOutput(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // The host has gone, unless its pipe is only full for now.
      if (errorCode(error) !== "EAGAIN") return;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
