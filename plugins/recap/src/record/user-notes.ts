import type { Records } from "@cuecard/core";
import type { Note } from "./turn.ts";

const KEY = "notes";

/** The user's own notes, which belong to the worktree and not to one conversation. */
export function readUserNotes(records: Records): Note[] {
  const stored = records.open(KEY).get<Note[]>();
  return Array.isArray(stored) ? stored : [];
}

export function writeUserNotes(records: Records, notes: Note[]): void {
  records.open(KEY).set(notes.length > 0 ? notes : undefined);
}
