import { findMarkers, type Marker } from "@cuecard/core";
import { asFields, asList, asTexts, type Fields, parseLine } from "../shared/fields.ts";
import { linesBackward, readRange } from "../shared/transcript-file.ts";

/** A rewind's record is followed by little more than the next prompt. */
const NEAR_BYTES = 64 * 1024;

/** Whether a rewind is recorded soon after `offset`. No hook tells of one. */
export function isRewindAfter(path: string, offset: number): boolean {
  return readRange(path, offset, offset + NEAR_BYTES).includes('"rewound":true');
}

/** Whether one is recorded near the end, and after `offset`. */
export function isRewindBefore(path: string, size: number, offset: number): boolean {
  return isRewindAfter(path, Math.max(offset, size - NEAR_BYTES));
}

/**
 * The markers in the live context. Records form a tree by `parentUuid`, in which a rewind leaves a dead branch and
 * a compaction starts a new root; this walks up from the latest, so it reads no more than one context's worth.
 */
export function liveMarkers(path: string, size: number): Marker[] {
  const live: Fields[] = [];
  let skipped: Fields[] = [];
  let next: unknown;
  let kept: Set<unknown> | undefined;
  for (const line of linesBackward(path, size)) {
    const record = parseLine(line);
    if (next === undefined && record.rewound === true) next = record.leafUuid ?? null;
    if (next === null && !kept?.size) break;
    if (record.uuid === undefined || record.isSidechain === true) continue;
    if (kept) {
      if (kept.delete(record.uuid)) live.push(record);
    } else if (next === undefined || record.uuid === next) {
      // The results of parallel calls lie beside the chain too, but only a dead branch holds a prompt.
      live.push(...(skipped.some(isPrompt) ? [] : skipped), record);
      skipped = [];
      next = record.parentUuid ?? null;
      if (next === null) kept = keptBy(record, live);
    } else skipped.push(record);
  }
  return live.reverse().flatMap(markersOf);
}

/** The records from before a compaction that it kept, less those that a fork has written again after it. */
function keptBy(boundary: Fields, live: Fields[]): Set<unknown> {
  const { uuids } = asFields(asFields(boundary.compactMetadata).preservedMessages);
  const kept = new Set<unknown>(Array.isArray(uuids) ? uuids : []);
  for (const { uuid } of live) kept.delete(uuid);
  return kept;
}

function isPrompt(record: Fields): boolean {
  const parts = asList(asFields(record.message).content);
  return record.type === "user" && record.isMeta !== true && !parts.some(({ type }) => type === "tool_result");
}

function markersOf(record: Fields): Marker[] {
  const { type, content } = asFields(record.attachment);
  return type === "hook_additional_context" ? asTexts(...[content].flat()).flatMap(findMarkers) : [];
}
