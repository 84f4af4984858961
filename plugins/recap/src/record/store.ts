import { hashText, isRecord, oneLine, type Records } from "@cuecard/core";
import type { Turn } from "./turn.ts";

// A conversation is stored as two records. The head is small and is all that a tool call opens. The history holds the
// earlier turns, and is opened only at a prompt or a compaction.

/** Whose record it is. */
export interface Owner {
  conversation: string;
  /** The host's id. */
  host: string;
}

export interface Head extends Owner {
  version: 1;
  /** In milliseconds since the epoch. */
  updatedAt: number;
  /** The start of the first prompt. */
  title?: string;
  /** When `cuecard handoff` last started a host on this conversation. */
  handedOffAt?: number;
  /** The turn in progress. */
  turn: Turn;
}

export const HEAD_PREFIX = "head-";
export const HISTORY_PREFIX = "history-";

const TITLE_LENGTH = 80;

/** A name for a conversation that is safe as a key and as a file name, whatever id its host chose. */
export function makeName(conversation: string): string {
  const readable = conversation.toLowerCase().replace(/[^a-z0-9]/g, "");
  return `${readable.slice(-6)}${hashText(conversation)}`;
}

export function readHead(records: Records, conversation: string): Head | undefined {
  return parseHead(records.open(HEAD_PREFIX + makeName(conversation)).get());
}

export function writeHead(records: Records, head: Head): void {
  records.open(HEAD_PREFIX + makeName(head.conversation)).set(head);
}

/** The heads of the conversations that changed last, newest first. */
export function readHeads(records: Records, most: number = Number.POSITIVE_INFINITY): Head[] {
  const stored = records.list().filter(({ key }) => key.startsWith(HEAD_PREFIX));
  const newest = stored.sort((one, other) => other.changedAt - one.changedAt).slice(0, most);
  const heads = newest.flatMap(({ key }) => parseHead(records.open(key).get()) ?? []);
  return heads.sort((one, other) => other.updatedAt - one.updatedAt);
}

export function readTurns(records: Records, conversation: string): Turn[] {
  const history = records.open(HISTORY_PREFIX + makeName(conversation)).get<unknown>();
  const earlier = Array.isArray(history) ? history.filter(isTurn) : [];
  const current = readHead(records, conversation)?.turn;
  if (!current) return earlier;
  // A process that was killed between the two writes may have left the current turn in both records.
  return [...earlier.filter(({ number }) => number < current.number), current];
}

/** Replaces a conversation's turns. With none, its records are deleted. */
export function writeTurns(records: Records, owner: Owner, turns: Turn[], updatedAt: number = Date.now()): void {
  const name = makeName(owner.conversation);
  records.open(HISTORY_PREFIX + name).set(turns.length > 1 ? turns.slice(0, -1) : undefined);
  const turn = turns.at(-1);
  if (!turn) {
    records.open(HEAD_PREFIX + name).set(undefined);
    return;
  }
  const firstPrompt = turns.find(({ prompt }) => prompt)?.prompt;
  const title = firstPrompt && { title: oneLine(firstPrompt, TITLE_LENGTH) };
  writeHead(records, { version: 1, conversation: owner.conversation, host: owner.host, updatedAt, ...title, turn });
}

/** Changes the turn in progress. Nothing is written if it stays the same, since a write costs the hook a lock. */
export function updateTurn(records: Records, owner: Owner, update: (turn: Turn) => Turn): void {
  const head = readHead(records, owner.conversation);
  const before = head?.turn ?? { number: (readTurns(records, owner.conversation).at(-1)?.number ?? 0) + 1 };
  const turn = update(before);
  if (JSON.stringify(turn) === JSON.stringify(before)) return;
  writeHead(records, { ...head, ...owner, version: 1, updatedAt: Date.now(), turn });
}

function parseHead(value: unknown): Head | undefined {
  const isHead = isRecord(value) && value.version === 1 && typeof value.conversation === "string" && isTurn(value.turn);
  return isHead ? (value as unknown as Head) : undefined;
}

function isTurn(value: unknown): value is Turn {
  return isRecord(value) && typeof value.number === "number";
}
