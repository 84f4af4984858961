import { findMarkers, type Marker } from "@cuecard/core";
import { asFields, asList, asText, asTexts, type Fields, joinText, parseLine } from "../shared/fields.ts";
import { LatestPrompts } from "../shared/latest-prompts.ts";
import { linesBackward, linesForward, readRange } from "../shared/transcript-file.ts";

/** What the main agent's context holds, by the transcript. */
export interface LiveContext {
  markers: Marker[];
  /** The user's prompts, oldest first. */
  prompts: string[];
  /** Whether the latest prompt has taken the place of another, as it does after a rewind. */
  isBranched: boolean;
}

/** The little that is kept of a record, so that a long transcript takes little memory. */
interface Entry {
  uuid: unknown;
  markers: Marker[];
  prompt: string | undefined;
}

const REWOUND = '"rewound":true';
/** A rewind's record is followed by little more than the next prompt. */
const NEAR_BYTES = 64 * 1024;
/** Records of the user's side that Claude Code writes itself, and that no hook saw as a prompt. */
const NOT_A_PROMPT = /^(?:<(?:local-command|bash)-|\[Request interrupted by user)/;

/** Whether a rewind is recorded soon after `offset`. No hook tells of one. */
export function isRewindAfter(path: string, offset: number): boolean {
  return readRange(path, offset, offset + NEAR_BYTES).includes(REWOUND);
}

/** Whether one is recorded near the end, and after `offset`. */
export function isRewindBefore(path: string, size: number, offset: number): boolean {
  return isRewindAfter(path, Math.max(offset, size - NEAR_BYTES));
}

/** The offset after the last rewind's record, however far from both offsets it lies. */
export function findRewind(path: string, offset: number, size: number): number | undefined {
  let found: number | undefined;
  for (const [line, end] of linesForward(path, offset, size)) {
    if (line.includes(REWOUND) && parseLine(line).rewound === true) found = end;
  }
  return found;
}

/**
 * The part of a fork's transcript that it has inherited: the records from before `forkedAt`. The latest answer among
 * them names the conversation that it was given in.
 */
export function readInheritance(
  path: string,
  size: number,
  forkedAt: number,
): { end: number; parent: string | undefined } {
  let parent: string | undefined;
  let inheritedEnd = 0;
  for (const [line, end] of linesForward(path, 0, size)) {
    const { type, timestamp, requestSessionId } = parseLine(line);
    const isMessage = type === "user" || type === "assistant" || type === "system";
    if (isMessage && Date.parse(String(timestamp)) >= forkedAt) break;
    parent = asText(requestSessionId) ?? parent;
    inheritedEnd = end;
  }
  return { end: inheritedEnd, parent };
}

/**
 * Records form a tree by `parentUuid`, in which a rewind leaves a dead branch and a compaction starts a new root.
 * This walks up from the latest record before `end`, so it reads no more than one context's worth.
 */
export function readLiveContext(path: string, end: number): LiveContext {
  const markers: Marker[][] = [];
  const prompts = new LatestPrompts();
  const added = new Set<unknown>();
  let promptCount = 0;
  let isBranched = false;
  const add = (entry: Entry): void => {
    const isEmpty = entry.markers.length === 0 && entry.prompt === undefined;
    // A fork writes the records that a compaction has kept a second time.
    if (isEmpty || added.has(entry.uuid)) return;
    added.add(entry.uuid);
    markers.push(entry.markers);
    prompts.addOlder(entry.prompt);
    if (entry.prompt !== undefined) promptCount++;
  };

  // The results of parallel calls lie beside the chain too, but only a dead branch holds a prompt.
  let beside = { entries: [] as Entry[], isDead: false };
  let next: unknown;
  let kept: Set<unknown> | undefined;
  for (const line of linesBackward(path, end)) {
    const record = parseLine(line);
    if (next === undefined && record.rewound === true) next = record.leafUuid ?? null;
    if (next === null && !kept?.size) break;
    if (record.uuid === undefined || record.isSidechain === true) continue;
    const entry = { uuid: record.uuid, markers: listMarkers(record), prompt: parsePrompt(record) };
    if (kept) {
      if (kept.delete(record.uuid)) add(entry);
    } else if (next === undefined || record.uuid === next) {
      if (beside.isDead && promptCount === 1) isBranched = true;
      if (!beside.isDead) beside.entries.forEach(add);
      add(entry);
      beside = { entries: [], isDead: false };
      next = record.parentUuid ?? null;
      if (next === null) kept = listKeptRecords(record);
    } else if (isUserMessage(record)) beside.isDead = true;
    else if (!beside.isDead && entry.markers.length > 0) beside.entries.push(entry);
  }
  return { markers: markers.reverse().flat(), prompts: prompts.list(), isBranched };
}

/** The ids of the records from before a compaction that it has kept. */
function listKeptRecords(boundary: Fields): Set<unknown> {
  const { uuids } = asFields(asFields(boundary.compactMetadata).preservedMessages);
  return new Set<unknown>(Array.isArray(uuids) ? uuids : []);
}

function isUserMessage(record: Fields): boolean {
  const parts = asList(asFields(record.message).content);
  return record.type === "user" && record.isMeta !== true && !parts.some(({ type }) => type === "tool_result");
}

/** A record's prompt, as the hook was given it. */
function parsePrompt(record: Fields): string | undefined {
  const attachment = asFields(record.attachment);
  // This is a prompt that was typed while the agent was working.
  if (attachment.type === "queued_command") return joinText(attachment.prompt);
  if (!isUserMessage(record) || record.isCompactSummary === true) return undefined;
  const text = joinText(asFields(record.message).content);
  if (NOT_A_PROMPT.test(text)) return undefined;
  return text.startsWith("<command-") ? parseSlashCommand(text) : text;
}

/** A slash command is recorded in tags. One that begins with its name is Claude Code's own, and fires no hook. */
function parseSlashCommand(text: string): string | undefined {
  if (text.startsWith("<command-name>")) return undefined;
  const name = /<command-name>(.*?)<\/command-name>/.exec(text)?.[1];
  const args = /<command-args>(.*)<\/command-args>/s.exec(text)?.[1];
  return name === undefined ? text : asTexts(name, args).join(" ");
}

function listMarkers(record: Fields): Marker[] {
  const { type, content } = asFields(record.attachment);
  return type === "hook_additional_context" ? asTexts(...[content].flat()).flatMap(findMarkers) : [];
}
