import { type EngineInput, findMarkers, type Marker, type Reply } from "@cuecard/core";
import { asText, type Fields } from "../shared/fields.ts";
import { transcriptSize } from "../shared/transcript-file.ts";
import { findRewind, isRewindAfter, isRewindBefore, type LiveContext, readLiveContext } from "./transcript.ts";

/** What is remembered in order to tell when the ledger may be wrong about the main agent's context. */
export interface ScanMemory {
  /** The transcript's size at the latest prompt or start. */
  offset: number;
  /**
   * After a resume, a fork or a compaction that kept a round, the transcript shows the truth only later: in part
   * from the next tool call, and in full at the prompt after that.
   */
  doubt: "until-written" | "at-tool" | "at-prompt" | undefined;
  /** Set in a fork until its transcript exists: the parent's blocks are in the context, and unknown. */
  isBlind: true | undefined;
  /** Set from a resume until its first prompt is in the transcript. A resume can begin at an earlier message. */
  mayBeBranched: true | undefined;
  /** What went with the latest tool call. An automatic compaction keeps that round. */
  lastCall: { id: string; markers: Marker[] } | undefined;
}

export interface TranscriptFindings extends Pick<EngineInput, "scan" | "watched" | "deliver"> {
  /** What the context was left with, if it has been rewound since the last event. */
  rewind?: LiveContext;
}

type Memory = Partial<ScanMemory>;

/** What the transcript adds to an event of the main agent. It is read whole only when there is cause. */
export function scanTranscript(name: string, payload: Fields, memory: Memory): TranscriptFindings {
  const path = asText(payload.transcript_path) ?? "";
  if (name === "SessionStart")
    return { ...readMissedRewind(path, memory), ...scanAtStart(payload.source, path, memory) };
  if (name === "UserPromptSubmit") return scanAtPrompt(path, memory);
  // The file is written a moment late, so a prompt that a program sends right after a rewind finds no record of it.
  if (name !== "PreToolUse" && memory.offset && isRewindAfter(path, memory.offset)) {
    memory.offset = transcriptSize(path) ?? 0;
    memory.mayBeBranched = undefined;
    return reportRewind(readLiveContext(path, memory.offset));
  }
  if (name === "Stop" || (memory.doubt !== "at-tool" && !memory.isBlind)) return { watched: !!memory.doubt };
  // Before the first call the file may not hold the prompt yet.
  if (name === "PreToolUse") return { watched: true, deliver: !memory.isBlind };
  Object.assign(memory, { doubt: "at-prompt", isBlind: undefined });
  return { watched: true, ...resolveDoubt(path, transcriptSize(path), memory) };
}

function reportRewind(context: LiveContext): TranscriptFindings {
  return { scan: { markers: context.markers, settled: true }, rewind: context };
}

function resolveDoubt(path: string, size: number | undefined, memory: Memory): TranscriptFindings {
  if (!size) return {};
  const context = readLiveContext(path, size);
  const isRewound = memory.mayBeBranched && context.isBranched;
  memory.mayBeBranched = undefined;
  return { scan: { markers: context.markers, settled: false }, ...(isRewound && { rewind: context }) };
}

/** A rewind that was followed by a compaction or an exit, and not by a prompt. */
function readMissedRewind(path: string, { offset }: Memory): TranscriptFindings {
  const end = offset === undefined ? undefined : findRewind(path, offset, transcriptSize(path) ?? 0);
  return end === undefined ? {} : { rewind: readLiveContext(path, end) };
}

function scanAtStart(source: unknown, path: string, memory: Memory): TranscriptFindings {
  const size = transcriptSize(path);
  const isUnknown = memory.offset === undefined;
  memory.offset = size ?? 0;
  if (source === "compact") Object.assign(memory, { doubt: undefined, isBlind: undefined, mayBeBranched: undefined });
  if (source === "compact" && memory.lastCall) {
    memory.doubt = "at-tool";
    return { scan: { markers: memory.lastCall.markers, settled: true } };
  }
  if (source !== "resume" && source !== "fork") return {};
  memory.doubt = "until-written";
  if (source === "resume") memory.mayBeBranched = true;
  if (isUnknown && source === "fork" && !size) memory.isBlind = true;
  const findings = { watched: true, deliver: !memory.isBlind };
  if (!isUnknown || !size) return findings;
  return { ...findings, scan: { markers: readLiveContext(path, size).markers, settled: true } };
}

function scanAtPrompt(path: string, memory: Memory): TranscriptFindings {
  const size = transcriptSize(path);
  const isRewound = size !== undefined && isRewindBefore(path, size, memory.offset ?? 0);
  const { doubt } = memory;
  memory.offset = size ?? 0;
  if (doubt === "until-written" && !isRewound) {
    memory.doubt = "at-tool";
    return { watched: true, deliver: !memory.isBlind };
  }
  Object.assign(memory, { doubt: undefined, isBlind: undefined });
  if (!isRewound) return doubt ? resolveDoubt(path, size, memory) : {};
  memory.mayBeBranched = undefined;
  return reportRewind(readLiveContext(path, size));
}

export function noteDelivery(payload: Fields, reply: Reply, memory: Memory): void {
  const id = asText(payload.tool_use_id);
  const earlier = memory.lastCall && memory.lastCall.id === id ? memory.lastCall.markers : [];
  const markers = [...earlier, ...findMarkers(reply.context)];
  memory.lastCall = id !== undefined && markers.length > 0 ? { id, markers } : undefined;
}
