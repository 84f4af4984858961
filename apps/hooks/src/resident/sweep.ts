import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isProcessRunning } from "@cuecard/files";
import { isListening, parseOwnerPid } from "./layout.ts";
import { isAnySlotHeld } from "./slots.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

/** Removes what killed residents and killed hooks have left. */
export function sweepRunDirectory(directory: string): void {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (isLeftOver(path, entry.isDirectory())) rmSync(path, { recursive: true, force: true });
  }
}

function isLeftOver(path: string, isFolder: boolean): boolean {
  const ageMs = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const owner = parseOwnerPid(path);
  if (Number.isNaN(owner)) return ageMs > DAY_MS;
  if (!isFolder) return !isProcessRunning(owner);
  // Another hook may be about to open the pipes of a new folder.
  const mayBeStarting = ageMs < 2000 && isProcessRunning(owner);
  return !mayBeStarting && !isListening(path) && !isAnySlotHeld(path);
}
