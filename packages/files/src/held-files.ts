import { renameSync } from "node:fs";
import { errorCode } from "./errors.ts";

const HELD_CODES = ["EPERM", "EACCES", "EBUSY"];
const PATIENCE_MS = 2000;
const LONGEST_PAUSE_MS = 50;

/** Windows refuses to replace or remove a file that a reader or a virus scanner has open, which is usually not for long. */
export function retryWhileHeld<T>(change: () => T): T {
  if (process.platform !== "win32") return change();
  const deadline = Date.now() + PATIENCE_MS;
  for (let pauseMs = 1; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    try {
      return change();
    } catch (error) {
      if (!HELD_CODES.includes(errorCode(error) ?? "") || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
}

/** Renames a file or a directory. On Windows it tries for two seconds while another process holds either name. */
export function renamePath(from: string, to: string): void {
  retryWhileHeld(() => renameSync(from, to));
}
