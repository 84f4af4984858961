import { findMarkers, type Marker } from "@cuecard/core";
import { asFields, asList, asText, asTexts, type Fields, parseLine } from "../shared/fields.ts";
import { linesBackward, linesForward, transcriptSize } from "../shared/transcript-file.ts";
import { removeAdditions } from "./prompt-text.ts";

/** One line of a transcript, which is a log of changes to the history. `end` is the offset after it. */
export type Change = { end: number } & (
  | { kind: "message"; id: string; isUser: boolean; line: Buffer }
  | { kind: "patch"; updates: Fields[]; removed: string[] }
  | { kind: "rewind"; id: string }
  | { kind: "other" }
);

const [OPEN, CLOSE] = ["<hook_context>", "</hook_context>"];
const REFUSAL = "Tool execution blocked: ";
/** A record's id and type come within this many bytes. */
const HEAD_BYTES = 200;

/** The changes between two offsets. A message is not parsed, and its line is valid only until the next is taken. */
export function* readChanges(path: string, start: number, size: number): Generator<Change> {
  for (const [line, end] of linesForward(path, start, size)) {
    const head = line.toString("latin1", 0, HEAD_BYTES);
    const id = /^\{"id":"([^"]+)"/.exec(head)?.[1];
    if (id !== undefined) yield { kind: "message", id, isUser: head.includes('"type":"user"'), line, end };
    else if (head.startsWith('{"$rewindTo"')) yield { kind: "rewind", id: String(parseLine(line).$rewindTo), end };
    else if (head.startsWith('{"$patch"')) {
      const { updates, removeIds } = asFields(parseLine(line).$patch);
      yield { kind: "patch", updates: asList(updates), removed: Array.isArray(removeIds) ? removeIds : [], end };
    } else yield { kind: "other", end };
  }
}

/** The ids of the messages that rewinds name. Only for these does a replay need to know where they stand. */
export function readRewindTargets(path: string, size: number): Set<string> {
  const targets = new Set<string>();
  for (const change of readChanges(path, 0, size)) if (change.kind === "rewind") targets.add(change.id);
  return targets;
}

/** Takes out a message and all that follow it. An id that is not there takes out everything, as in Gemini CLI. */
export function rewindTo(messages: Map<string, unknown>, id: string): void {
  const ids = [...messages.keys()];
  for (const removed of ids.slice(Math.max(0, ids.indexOf(id)))) messages.delete(removed);
}

/** The text of the model's latest message, if no message has followed it. */
export function readLastMessage(path: string): string | undefined {
  for (const line of linesBackward(path, transcriptSize(path) ?? 0)) {
    const head = line.toString("latin1", 0, HEAD_BYTES);
    if (head.includes('"type":"user"')) break;
    if (head.includes('"type":"gemini"')) return asText(parseLine(line).content);
  }
  return undefined;
}

/** A message's prompt, as the event for it gave it. */
export function parsePrompt({ content }: Fields): string {
  const texts = asTexts(content, ...asList(content).map(({ text }) => text));
  return removeAdditions(texts.filter((text, index) => index === 0 || !text.startsWith(OPEN)).join(""));
}

export function listMarkers(message: Fields, isKnown: (marker: Marker) => boolean): Marker[] {
  return asList(message.content).flatMap((part, index) => {
    const text = asText(part.text);
    // The first part is the prompt itself, or a summary.
    if (text !== undefined) return index > 0 && text.startsWith(OPEN) ? findMarkers(findTrailingContext(text)) : [];
    const { output, error } = asFields(asFields(part.functionResponse).response);
    const refusal = asText(error)?.startsWith(REFUSAL) ? String(error) : "";
    return findMarkers(refusal || findTrailingContext(asText(output) ?? "")).filter(isKnown);
  });
}

function findTrailingContext(text: string): string {
  const start = text.lastIndexOf(OPEN);
  const end = text.lastIndexOf(CLOSE);
  const isTrailing = start >= 0 && end > start && text.length - end < 100;
  // A copy, since a marker cut from the text itself would keep all of a long result in memory.
  return isTrailing ? structuredClone(text.slice(start + OPEN.length, end)) : "";
}
