import { writeSync } from "node:fs";
import { errorCode } from "@cuecard/files";

/** Writes an answer in JSON. On Windows it is plain ASCII, since PowerShell may pass it through a code page. */
export function writeAnswer(descriptor: number, json: string): void {
  const escapeChar = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeOutput(descriptor, process.platform === "win32" ? json.replace(/[\u0080-\uffff]/g, escapeChar) : json);
}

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
