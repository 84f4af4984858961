import { findMarkers, type Marker } from "@cuecard/core";
import { asFields, asList, asText, type Fields, parseLine } from "../shared/fields.ts";
import { linesBackward, linesForward, transcriptSize } from "../shared/transcript-file.ts";

/** How far a transcript has been replayed, and what was found. */
export interface Replay {
  path: string;
  offset: number;
  /** The offset after the latest record of the user's side, which is where deliveries go. */
  userOffset: number;
  /** The live records that hold markers, in order. */
  carriers: { id: string; markers: Marker[] }[];
}

const [OPEN, CLOSE] = ["<hook_context>", "</hook_context>"];
const REFUSAL = "Tool execution blocked: ";
/** A record's id and type come within this many bytes. */
const HEAD_BYTES = 200;

export const newReplay = (path: string): Replay => ({ path, offset: 0, userOffset: 0, carriers: [] });

/**
 * Reads on from the last offset. `expected` are the markers delivered since: a tool's result may end in anything,
 * so a marker there counts only if it was expected or is being carried over by a compression.
 */
export function replayOn(earlier: Replay, size: number, expected: Marker[]): { replay: Replay; hasLost: boolean } {
  const known = [...expected, ...earlier.carriers.flatMap(({ markers }) => markers)];
  const isKnown = ({ key, hash }: Marker): boolean => known.some((one) => one.key === key && one.hash === hash);
  const result = replayFrom(earlier, size, isKnown);
  // A rewind names a record that may lie before the offset, so only a replay from the start can place it.
  if (result) return result;
  return { replay: replayFrom(newReplay(earlier.path), size, isKnown)?.replay ?? earlier, hasLost: true };
}

function replayFrom(
  earlier: Replay,
  size: number,
  isKnown: (marker: Marker) => boolean,
): { replay: Replay; hasLost: boolean } | undefined {
  const records = new Map(earlier.carriers.map(({ id, markers }) => [id, markers]));
  let { offset, userOffset } = earlier;
  let hasLost = false;
  for (const [line, end] of linesForward(earlier.path, earlier.offset, size)) {
    offset = end;
    const head = line.toString("latin1", 0, HEAD_BYTES);
    const id = /^\{"id":"([^"]+)"/.exec(head)?.[1];
    if (id !== undefined) {
      const isUser = head.includes('"type":"user"');
      if (isUser) userOffset = end;
      records.set(id, isUser && line.includes("[cuecard:") ? markersOf(parseLine(line), isKnown) : []);
    } else if (head.startsWith('{"$patch"')) {
      const { updates, removeIds } = asFields(parseLine(line).$patch);
      for (const update of asList(updates)) {
        const carrier = String(update.id);
        if (records.get(carrier)?.length && update.content) records.set(carrier, markersOf(update, isKnown));
      }
      for (const removed of Array.isArray(removeIds) ? removeIds : []) {
        records.delete(removed);
        hasLost = true;
      }
    } else if (head.startsWith('{"$rewindTo"')) {
      if (earlier.offset > 0) return undefined;
      const ids = [...records.keys()];
      for (const removed of ids.slice(Math.max(0, ids.indexOf(String(parseLine(line).$rewindTo))))) {
        records.delete(removed);
      }
      hasLost = true;
    }
  }
  const carriers = [...records].flatMap(([id, markers]) => (markers.length > 0 ? [{ id, markers }] : []));
  return { replay: { path: earlier.path, offset, userOffset, carriers }, hasLost };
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

function markersOf(record: Fields, isKnown: (marker: Marker) => boolean): Marker[] {
  return asList(record.content).flatMap((part, index) => {
    const text = asText(part.text);
    // The first part is the prompt itself, or a summary.
    if (text !== undefined) return index > 0 && text.startsWith(OPEN) ? findMarkers(trailingContext(text)) : [];
    const { output, error } = asFields(asFields(part.functionResponse).response);
    const refusal = asText(error)?.startsWith(REFUSAL) ? String(error) : "";
    return findMarkers(refusal || trailingContext(asText(output) ?? "")).filter(isKnown);
  });
}

function trailingContext(text: string): string {
  const start = text.lastIndexOf(OPEN);
  const end = text.lastIndexOf(CLOSE);
  return start >= 0 && end > start && text.length - end < 100 ? text.slice(start + OPEN.length, end) : "";
}
