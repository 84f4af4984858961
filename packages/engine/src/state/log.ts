import { appendFileSync, statSync } from "node:fs";
import type { Diagnostic } from "@cuecard/core";
import { renamePath } from "@cuecard/files";
import { prepareStateDirectory } from "./store.ts";

/** One line of the log. It never holds a block's content, a prompt, a command or a file's text. */
export interface LogEntry {
  what: "sent" | "withdrawn" | "held-back" | "refused" | "objected" | "diagnostic";
  why: string;
  /** A block's key, or the plugin that refused or objected. */
  subject?: string;
  tokens?: number;
  code?: string;
  host?: string;
  conversation?: string;
  agent?: string;
  event?: string;
}

export interface LogLine extends LogEntry {
  version: 1;
  /** In ISO 8601. */
  time: string;
}

/** Oldest first. The later file takes the place of the earlier when it is full. */
export const LOG_FILES = ["log.1.jsonl", "log.jsonl"] as const;

const FULL_BYTES = 1024 * 1024;

export function toLogEntry(diagnostic: Diagnostic): LogEntry {
  return { what: "diagnostic", code: diagnostic.code, why: diagnostic.message };
}

/** Never throws: the log must not get in the way of what it records. */
export function appendLog(stateDirectory: string | undefined, entries: LogEntry[]): void {
  if (!stateDirectory || entries.length === 0) return;
  const [earlier, current] = [`${stateDirectory}/${LOG_FILES[0]}`, `${stateDirectory}/${LOG_FILES[1]}`];
  const time = new Date().toISOString();
  try {
    const size = statSync(current, { throwIfNoEntry: false })?.size;
    if (size === undefined) prepareStateDirectory(stateDirectory);
    else if (size > FULL_BYTES) renamePath(current, earlier);
    appendFileSync(current, entries.map((entry) => `${JSON.stringify({ version: 1, time, ...entry })}\n`).join(""));
  } catch {
    // An unwritable state directory is reported where the ledger is written.
  }
}
