import { closeSync, fsyncSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "./errors.ts";
import { renamePath } from "./held-files.ts";

export interface WriteOptions {
  mode?: number;
  /** Waits until the bytes are on the disk, so that they outlive a power cut. For users' data. */
  durable?: boolean;
  /** Called at the last moment before the file is replaced. If it throws, the file stays as it was. */
  beforeReplace?(): void;
}

/** Replaces a file so that a reader, or a kill, finds the old content or the new and never a part. Makes its folder. */
export function writeFileAtomic(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  const temporary = `${path}.${process.pid}-${Math.random().toString(36).slice(2, 8)}.tmp`;
  const descriptor = openInFolder(temporary, "w", options.mode);
  try {
    try {
      writeFileSync(descriptor, content);
      if (options.durable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    options.beforeReplace?.();
    renamePath(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Opens a file, making its folder only if that turns out to be missing. */
export function openInFolder(path: string, flags: string, mode?: number): number {
  try {
    return openSync(path, flags, mode);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true });
    return openSync(path, flags, mode);
  }
}
