import type { Reply } from "@cuecard/core";
import { type EngineInput, findMarkers, type Marker } from "@cuecard/core";
import { asText, type Fields } from "../shared/fields.ts";
import { transcriptSize } from "../shared/transcript-file.ts";
import { isRewindAfter, isRewindBefore, liveMarkers } from "./transcript.ts";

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
  /** What went with the latest tool call. An automatic compaction keeps that round. */
  lastCall: { id: string; markers: Marker[] } | undefined;
}

export type TranscriptFindings = Pick<EngineInput, "scan" | "watched" | "deliver"> & { rewound?: boolean };

type Memory = Partial<ScanMemory>;

/** What the transcript adds to an event of the main agent. It is read whole only when there is cause. */
export function scanTranscript(name: string, payload: Fields, memory: Memory): TranscriptFindings {
  const path = asText(payload.transcript_path) ?? "";
  if (name === "SessionStart") return atStart(payload.source, path, memory);
  if (name === "UserPromptSubmit") return atPrompt(path, memory);
  // The file is written a moment late, so a prompt that a program sends right after a rewind finds no record of it.
  if (name !== "PreToolUse" && memory.offset && isRewindAfter(path, memory.offset)) {
    memory.offset = transcriptSize(path) ?? 0;
    return { ...look(path, memory.offset, true), rewound: true };
  }
  if (name === "Stop" || (memory.doubt !== "at-tool" && !memory.isBlind)) return { watched: !!memory.doubt };
  // Before the first call the file may not hold the prompt yet.
  if (name === "PreToolUse") return { watched: true, deliver: !memory.isBlind };
  Object.assign(memory, { doubt: "at-prompt", isBlind: undefined });
  return { watched: true, ...look(path, transcriptSize(path), false) };
}

function look(path: string, size: number | undefined, settled: boolean): TranscriptFindings {
  return size ? { scan: { markers: liveMarkers(path, size), settled } } : {};
}

function atStart(source: unknown, path: string, memory: Memory): TranscriptFindings {
  const size = transcriptSize(path);
  const isUnknown = memory.offset === undefined;
  memory.offset = size ?? 0;
  if (source === "compact" && memory.lastCall) {
    memory.doubt = "at-tool";
    return { scan: { markers: memory.lastCall.markers, settled: true } };
  }
  if (source !== "resume" && source !== "fork") return {};
  memory.doubt = "until-written";
  if (isUnknown && source === "fork" && !size) memory.isBlind = true;
  return { watched: true, deliver: !memory.isBlind, ...(isUnknown && look(path, size, true)) };
}

function atPrompt(path: string, memory: Memory): TranscriptFindings {
  const size = transcriptSize(path);
  const rewound = size !== undefined && isRewindBefore(path, size, memory.offset ?? 0);
  const { doubt } = memory;
  memory.offset = size ?? 0;
  if (doubt === "until-written" && !rewound) {
    memory.doubt = "at-tool";
    return { watched: true, deliver: !memory.isBlind };
  }
  Object.assign(memory, { doubt: undefined, isBlind: undefined });
  return rewound || doubt ? { ...look(path, size, rewound), rewound } : {};
}

export function noteDelivery(payload: Fields, reply: Reply, memory: Memory): void {
  const id = asText(payload.tool_use_id);
  const earlier = memory.lastCall && memory.lastCall.id === id ? memory.lastCall.markers : [];
  const markers = [...earlier, ...findMarkers(reply.context)];
  memory.lastCall = id !== undefined && markers.length > 0 ? { id, markers } : undefined;
}
