import { hashText, isRecord, oneLine, type Records } from "@cuecard/core";
import { appendTurns, type Turn } from "./turn.ts";

// A conversation is stored as two records. The head holds the latest turns, and is all that most events open. The
// history holds the earlier ones, and is written only when the head has filled up.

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
  /** The finished turns that are not in the history yet. */
  recent?: Turn[];
  /** The turn in progress. */
  turn: Turn;
}

export const HEAD_PREFIX = "head-";
export const HISTORY_PREFIX = "history-";

const TITLE_LENGTH = 80;
/** In characters. */
const RECENT_LIMIT = 12_000;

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
  const head = readHead(records, conversation);
  if (!head) return earlier;
  const { recent = [], turn } = head;
  // A process that was killed between the two writes may have left some turns in both records.
  const firstInHead = (recent[0] ?? turn).number;
  return [...earlier.filter(({ number }) => number < firstInHead), ...recent, turn];
}

/** Adds turns without opening the history. Gives false, and changes nothing, if the head has no room for them. */
export function appendToHead(records: Records, owner: Owner, added: Omit<Turn, "number">[]): boolean {
  const head = readHead(records, owner.conversation);
  if (!head?.title) return false;
  const recent = appendTurns([...(head.recent ?? []), head.turn], added);
  const turn = recent.pop();
  if (!turn || JSON.stringify(recent).length > RECENT_LIMIT) return false;
  writeHead(records, { ...head, ...owner, updatedAt: Date.now(), recent, turn });
  return true;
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
