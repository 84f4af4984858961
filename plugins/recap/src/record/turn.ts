import type { Answer, HostTodo } from "@cuecard/core";
import type { Outcome } from "../checks/check.ts";

export interface ChangedFile {
  path: string;
  deleted?: true;
}

export interface Note {
  id: number;
  text: string;
  author: "user" | "agent" | "subagent";
  /** The title of the host that the agent ran in. */
  host?: string;
}

/** What the context still held after a compaction. */
export interface Compaction {
  /** The hashes of the prompts that the host kept. */
  keptPrompts: string[];
  /** The numbers of the turns whose prompts are quoted in a kept handoff prompt. */
  quotedTurns: number[];
}

/**
 * All that happened from one prompt or compaction to the next. A conversation is stored turn by turn, so that a rewind
 * only has to drop the later turns.
 */
export interface Turn {
  /** Rises through the conversation. */
  number: number;
  /** Identifies the prompt that began the turn. A turn that a handoff carried over has none. */
  promptHash?: string;
  /** What the user typed, with secrets masked. */
  prompt?: string;
  /** The text of a handoff prompt whose conversation is not recorded here. */
  handedOver?: string;
  /** Set where the turn began with a compaction. */
  compaction?: Compaction;
  answers?: Answer[];
  files?: ChangedFile[];
  outcomes?: Outcome[];
  notes?: Note[];
  plan?: string;
  branch?: string;
  lastMessage?: string;
  todos?: HostTodo[];
}

/** Adds turns to the end of a list, and numbers them. */
export function appendTurns(turns: Turn[], added: Omit<Turn, "number">[]): Turn[] {
  const last = turns.at(-1)?.number ?? 0;
  return [...turns, ...added.map((turn, index) => ({ ...turn, number: last + index + 1 }))];
}

/** Each file once, in the order of its last change. */
export function mergeFiles(files: ChangedFile[]): ChangedFile[] {
  const newestFirst = new Map<string, ChangedFile>();
  for (const file of files.toReversed()) {
    if (!newestFirst.has(file.path)) newestFirst.set(file.path, file);
  }
  return [...newestFirst.values()].reverse();
}
