import { statSync, utimesSync } from "node:fs";
import { writeFileAtomic } from "@cuecard/files";

const pathOf = (stateDirectory: string, host: string): string => `${stateDirectory}/cache/seen-${host}`;

/** Notes that a host has fired a hook, as the time of an empty file. */
export function noteSeen(stateDirectory: string, host: string): void {
  const now = Date.now() / 1000;
  try {
    utimesSync(pathOf(stateDirectory, host), now, now);
  } catch {
    try {
      writeFileAtomic(pathOf(stateDirectory, host), "");
    } catch {
      // An unwritable state directory is reported where the ledger is written.
    }
  }
}

export function lastSeen(stateDirectory: string, host: string): Date | undefined {
  try {
    return statSync(pathOf(stateDirectory, host)).mtime;
  } catch {
    return undefined;
  }
}
