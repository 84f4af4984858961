import type { Records } from "@cuecard/core";
import type { Note } from "./turn.ts";

const KEY = "notes";

/** The notes that belong to the worktree: the user's, and those of an agent whose conversation is not recorded. */
export function readUserNotes(records: Records): Note[] {
  const stored = records.open(KEY).get<Note[]>();
  return Array.isArray(stored) ? stored : [];
}

export function writeUserNotes(records: Records, notes: Note[]): void {
  records.open(KEY).set(notes.length > 0 ? notes : undefined);
}
