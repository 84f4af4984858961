import { setTimeout as sleep } from "node:timers/promises";
import { findMarkers, hashText, type Marker } from "@cuecard/core";
import { asFields, asText, asTexts, type Fields, parseLine } from "../shared/fields.ts";
import { LatestPrompts } from "../shared/latest-prompts.ts";
import { linesBackward, linesForward, readRange, transcriptSize } from "../shared/transcript-file.ts";
import { PLAN_PREFIX } from "./events.ts";

/** How far the transcript has been read. A rewind deletes records, which shows in the hash of the last bytes. */
export interface Position {
  offset: number;
  hash: string;
}

/** What has happened that no hook is told of. */
export interface Changes {
  position: Position;
  isRewound: boolean;
  /** For each compaction that has ended, whether it succeeded. */
  compactions: boolean[];
  planMode?: boolean;
}

const HASHED_BYTES = 256;
const TYPE_BYTES = 64;
const LONGEST_WAIT_MS = 2000;
const POLL_MS = 25;

/** Copilot wraps a prompt's context in a tag, and puts a tool's after a label. A marker elsewhere is only quoted. */
const CONTEXT_START = /\n<system_reminder>\n|Additional guidance from postToolUse hooks:\n/;

const hashBefore = (path: string, offset: number): string =>
  hashText(readRange(path, Math.max(0, offset - HASHED_BYTES), offset).toString("latin1"));

/** A record of the main agent's whose type begins with one of `types`. Most lines are thus never parsed. */
function parseRecord(line: Buffer, ...types: string[]): { type?: unknown; data: Fields } {
  const start = line.subarray(0, TYPE_BYTES).toString();
  const record = types.some((type) => start.includes(`"${type}`)) ? parseLine(line) : {};
  return record.agentId === undefined ? { type: record.type, data: asFields(record.data) } : { data: {} };
}

export function readChanges(path: string, from: Position | undefined): Changes {
  const size = transcriptSize(path) ?? 0;
  // A transcript that is missing for now is no sign of a rewind.
  if (from && size === 0) return { position: from, isRewound: false, compactions: [] };
  const isCut = from !== undefined && (from.offset > size || hashBefore(path, from.offset) !== from.hash);
  const changes: Omit<Changes, "position"> = { isRewound: isCut, compactions: [] };
  let offset = from && !isCut ? from.offset : 0;
  for (const [line, end] of linesForward(path, offset, size)) {
    offset = end;
    const { type, data } = parseRecord(line, "session.");
    if (type === "session.info" && data.infoType === "rewind") changes.isRewound = true;
    if (type === "session.compaction_complete") changes.compactions.push(data.success === true);
    if (type === "session.mode_changed") changes.planMode = data.newMode === "plan";
  }
  return { ...changes, position: { offset, hash: hashBefore(path, offset) } };
}

/** The markers in the context, and all its prompts so far. A compaction keeps what came while it was running. */
export function readLiveContext(path: string): { markers: Marker[]; prompts: string[] } {
  const deliveries: string[] = [];
  const prompts = new LatestPrompts();
  let isCompacted = false;
  let isLive = true;
  for (const line of linesBackward(path, transcriptSize(path) ?? 0)) {
    const { type, data } = parseRecord(line, "user.message", "tool.execution_complete", "session.compaction");
    if (type === "session.compaction_complete" && data.success === true) isCompacted = true;
    if (type === "session.compaction_start" && isCompacted) isLive = false;
    if (type === "user.message") prompts.addOlder(asText(data.content)?.replace(PLAN_PREFIX, ""));
    if (!isLive && prompts.isFull) break;
    if (isLive) deliveries.push(...asTexts(data.transformedContent, asFields(data.result).content).map(findContext));
  }
  return { markers: deliveries.reverse().flatMap(findMarkers), prompts: prompts.list() };
}

function findContext(message: string): string {
  const [, ...parts] = message.split(CONTEXT_START);
  return parts.join("\n").replaceAll("\n</system_reminder>", "\n");
}

/** The agent's last message before a stop. The file is written a moment late, so this waits for it to get that far. */
export async function readLastMessage(path: string, stoppedAt: number): Promise<string | undefined> {
  // The record of this very hook's start is the first that is no older than the stop.
  const hasReachedStop = (size: number): boolean => {
    const [last = ""] = linesBackward(path, size);
    return Date.parse(asText(parseLine(last).timestamp) ?? "") >= stoppedAt;
  };
  let size = transcriptSize(path);
  while (size && !hasReachedStop(size)) {
    const waitedMs = Math.abs(Date.now() - stoppedAt);
    if (!(waitedMs < LONGEST_WAIT_MS)) return undefined;
    await sleep(POLL_MS);
    size = transcriptSize(path);
  }
  for (const line of linesBackward(path, size ?? 0)) {
    const { type, data } = parseRecord(line, "assistant.message", "user.message");
    if (type === "user.message") break;
    if (type === "assistant.message") return asText(data.content) || undefined;
  }
  return undefined;
}
