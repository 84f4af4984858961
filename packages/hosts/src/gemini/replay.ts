import type { Marker } from "@cuecard/core";
import { parseLine } from "../shared/fields.ts";
import { listMarkers, readChanges, readRewindTargets, rewindTo } from "./transcript.ts";

/** How far a transcript has been replayed, and what was found. */
export interface Replay {
  path: string;
  offset: number;
  /** The offset after the latest record of the user's side, which is where deliveries go. */
  userOffset: number;
  /** The live records that hold markers, in order. */
  carriers: { id: string; markers: Marker[] }[];
}

interface Progress {
  replay: Replay;
  /** Whether any message was taken out of the history. */
  hasLost: boolean;
}

export const newReplay = (path: string): Replay => ({ path, offset: 0, userOffset: 0, carriers: [] });

/**
 * Reads on from the last offset. `expected` are the markers delivered since: a tool's result may end in anything,
 * so a marker there counts only if it was expected or is being carried over by a compression.
 */
export function replayOn(earlier: Replay, size: number, expected: Marker[]): Progress {
  const known = [...expected, ...earlier.carriers.flatMap(({ markers }) => markers)];
  const isKnown = ({ key, hash }: Marker): boolean => known.some((one) => one.key === key && one.hash === hash);
  const progress = replayFrom(earlier, size, isKnown);
  if (progress) return progress;
  // A rewind names a record that may lie before the offset, so only a replay from the start can place it.
  const targets = readRewindTargets(earlier.path, size);
  return { replay: replayFrom(newReplay(earlier.path), size, isKnown, targets)?.replay ?? earlier, hasLost: true };
}

/** Undefined if it meets a rewind and has no `rewindTargets`. */
function replayFrom(
  earlier: Replay,
  size: number,
  isKnown: (marker: Marker) => boolean,
  rewindTargets?: Set<string>,
): Progress | undefined {
  const records = new Map(earlier.carriers.map(({ id, markers }) => [id, markers]));
  let { offset, userOffset } = earlier;
  let hasLost = false;
  for (const change of readChanges(earlier.path, earlier.offset, size)) {
    offset = change.end;
    if (change.kind === "message") {
      const { id, isUser, line } = change;
      if (isUser) userOffset = change.end;
      const markers = isUser && line.includes("[cuecard:") ? listMarkers(parseLine(line), isKnown) : [];
      if (markers.length > 0 || records.has(id) || rewindTargets?.has(id)) records.set(id, markers);
    } else if (change.kind === "patch") {
      for (const update of change.updates) {
        const id = String(update.id);
        if (records.get(id)?.length && update.content) records.set(id, listMarkers(update, isKnown));
      }
      for (const id of change.removed) records.delete(id);
      hasLost ||= change.removed.length > 0;
    } else if (change.kind === "rewind") {
      if (!rewindTargets) return undefined;
      rewindTo(records, change.id);
    }
  }
  const carriers = [...records].flatMap(([id, markers]) => (markers.length > 0 ? [{ id, markers }] : []));
  return { replay: { path: earlier.path, offset, userOffset, carriers }, hasLost };
}
