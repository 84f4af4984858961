import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { findMarkers, type Marker } from "@cuecard/core";
import { asCount, asFields, asList, asText, asTexts, type Fields, parseLine } from "../shared/fields.ts";
import { LatestPrompts } from "../shared/latest-prompts.ts";
import { linesBackward, linesForward, transcriptSize } from "../shared/transcript-file.ts";

/** What the context holds, by the transcript. */
export interface LiveContext {
  markers: Marker[];
  /** The user's prompts, oldest first. */
  prompts: string[];
}

/** A file that holds a part of a conversation's history, up to an offset. */
interface Segment {
  path: string | undefined;
  end: number | undefined;
}

const MOST_SEGMENTS = 50;
const HOOK_CONTEXT = "hooks.additional_context";
const USER_TEXT = "user.text";
/** A line is parsed only if it has one of these, or may be a prompt. */
const TELLING_WORDS = [HOOK_CONTEXT, '"compacted"', '"history_base"'];

/** The id of the conversation that this one was forked from. */
export function readParent(path: string): string | undefined {
  const [first] = linesForward(path, 0, transcriptSize(path) ?? 0);
  return first && asText(asFields(parseLine(first[0]).payload).forked_from_id);
}

/**
 * Reads back to the last compaction. After a rewind or a fork the history begins in an earlier file, which the first
 * record names. Undefined if a file is missing.
 */
export function readLiveContext(path: string): LiveContext | undefined {
  const markers: Marker[][] = [];
  const prompts = new LatestPrompts();
  let segment: Segment | undefined = { path, end: transcriptSize(path) };
  for (let count = 1; segment; count++) {
    if (!segment.path || !segment.end || count > MOST_SEGMENTS) return undefined;
    segment = readSegment(segment.path, segment.end, markers, prompts);
  }
  return { markers: markers.reverse().flat(), prompts: prompts.list() };
}

/** Adds what one file holds, latest first. Gives the file that the context begins in, if that is another. */
function readSegment(path: string, end: number, markers: Marker[][], prompts: LatestPrompts): Segment | undefined {
  for (const line of linesBackward(path, end)) {
    const mayBePrompt = !prompts.isFull && line.includes(USER_TEXT);
    if (!mayBePrompt && !TELLING_WORDS.some((word) => line.includes(word))) continue;
    const record = parseLine(line);
    const payload = asFields(record.payload);
    const base = asFields(payload.history_base);
    if (record.type === "compacted") {
      const kept = asList(payload.replacement_history).map(parsePrompt);
      for (const prompt of kept.reverse()) if (prompt !== payload.message) prompts.addOlder(prompt);
      return undefined;
    }
    if (record.type === "response_item") {
      const found = listMarkers(payload);
      if (found.length > 0) markers.push(found);
      prompts.addOlder(parsePrompt(payload));
    }
    if (record.type === "session_meta" && base.thread_id !== undefined) {
      return { path: findSegment(path, String(base.thread_id)), end: asCount(base.end_byte_offset) };
    }
  }
  return undefined;
}

/** Codex labels each part of a message with where it came from. */
function listKinds(message: Fields): unknown[] | undefined {
  const kinds = asFields(message.internal_chat_message_metadata_passthrough).content_item_kinds;
  return Array.isArray(kinds) ? kinds : undefined;
}

function parsePrompt(message: Fields): string | undefined {
  if (message.role !== "user") return undefined;
  const kinds = listKinds(message);
  const typed = asList(message.content).filter((_, index) => !kinds || kinds[index] === USER_TEXT);
  return asTexts(...typed.map(({ text }) => text)).join("");
}

function listMarkers(message: Fields): Marker[] {
  if (message.role !== "developer" || !listKinds(message)?.includes(HOOK_CONTEXT)) return [];
  return asTexts(...asList(message.content).map(({ text }) => text)).flatMap(findMarkers);
}

/** Transcripts lie in sessions/YEAR/MONTH/DAY, so the search widens from the day to the whole. */
function findSegment(path: string, id: string): string | undefined {
  let directory = dirname(path);
  for (let level = 0; level < 4 && (level === 0 || /[\\/]sessions([\\/]|$)/.test(directory)); level++) {
    const names = readdirSync(directory, { recursive: level > 0, encoding: "utf8" });
    const name = names.find((each) => each.endsWith(`${id}.jsonl`));
    if (name) return join(directory, name);
    directory = dirname(directory);
  }
  return undefined;
}
