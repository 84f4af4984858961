import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { findMarkers, type Marker } from "@cuecard/core";
import { asCount, asFields, asList, asTexts, type Fields, parseLine } from "../shared/fields.ts";
import { linesBackward, transcriptSize } from "../shared/transcript-file.ts";

/** A turn's first record lies a few records before its prompt. */
const TURN_SEARCH_BYTES = 4 * 1024 * 1024;
/** A command's record is the last one when its hook runs, but for those of commands that ran beside it. */
const COMMAND_SEARCH_BYTES = 512 * 1024;
const MOST_SEGMENTS = 50;
const HOOK_CONTEXT = "hooks.additional_context";

/** What only the transcript says of the current turn. */
export function turnFacts(path: string): { planMode: boolean; window: number | undefined } | undefined {
  let searched = 0;
  for (const line of linesBackward(path, transcriptSize(path) ?? 0)) {
    const payload = line.includes('"task_started"') ? asFields(parseLine(line).payload) : {};
    if (payload.type === "task_started") {
      return { planMode: payload.collaboration_mode_kind === "plan", window: asCount(payload.model_context_window) };
    }
    searched += line.length;
    if (searched > TURN_SEARCH_BYTES) break;
  }
  return undefined;
}

/** The exit code of the command with this call id, which Codex records as the command ends and tells no hook. */
export function readExitCode(path: string, id: string | undefined): number | undefined {
  if (!id) return undefined;
  let searched = 0;
  for (const line of linesBackward(path, transcriptSize(path) ?? 0)) {
    const item: Fields = line.includes(id) ? asFields(asFields(parseLine(line).payload).item) : {};
    if (item.id === id && typeof item.exit_code === "number") return item.exit_code;
    searched += line.length;
    if (searched > COMMAND_SEARCH_BYTES) break;
  }
  return undefined;
}

/**
 * The markers since the last compaction, or undefined if they cannot all be found. After a rewind or a fork the
 * history begins in an earlier file, which the first record names.
 */
export function liveMarkers(path: string, end = transcriptSize(path), segments = 1): Marker[] | undefined {
  if (!end || segments > MOST_SEGMENTS) return undefined;
  const found: Marker[][] = [];
  for (const line of linesBackward(path, end)) {
    if (![HOOK_CONTEXT, '"compacted"', '"history_base"'].some((word) => line.includes(word))) continue;
    const record = parseLine(line);
    const payload = asFields(record.payload);
    if (record.type === "compacted") break;
    if (record.type === "response_item") found.push(markersOf(payload));
    const base = asFields(payload.history_base);
    if (record.type !== "session_meta" || base.thread_id === undefined) continue;
    const basePath = findSegment(path, String(base.thread_id));
    const earlier = basePath && liveMarkers(basePath, asCount(base.end_byte_offset), segments + 1);
    if (!earlier) return undefined;
    found.push(earlier);
  }
  return found.reverse().flat();
}

function markersOf(message: Fields): Marker[] {
  const kinds = asFields(message.internal_chat_message_metadata_passthrough).content_item_kinds;
  if (message.role !== "developer" || !Array.isArray(kinds) || !kinds.includes(HOOK_CONTEXT)) return [];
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
