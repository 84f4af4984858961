import type { HostEvent, ParsedRequest } from "../shared/event-readers.ts";
import { asText, defined } from "../shared/fields.ts";
import { transcriptSize } from "../shared/transcript-file.ts";
import { readInheritance, readLiveContext } from "./transcript.ts";

export interface ForkMemory {
  /** Set in a fork until its transcript shows what it has inherited. `at` is in milliseconds since the epoch. */
  fork: { at: number; isCompacted?: true } | undefined;
}

/**
 * What the engine must be told before this event, if it is the first to show where a fork came from. Claude Code
 * writes a fork's transcript only with its first prompt or compaction, and no payload names the parent.
 */
export function readFork({ name, payload, request }: ParsedRequest, memory: Partial<ForkMemory>): HostEvent[] {
  if (name === "SessionStart" && payload.source === "fork") memory.fork ??= { at: request.startedAt };
  const { fork } = memory;
  // Before the first call the file may be only half written.
  if (!fork || name === "PreToolUse") return [];
  const path = asText(payload.transcript_path) ?? "";
  const size = transcriptSize(path);
  if (!size) {
    if (payload.source === "compact") fork.isCompacted = true;
    return [];
  }

  memory.fork = undefined;
  const { end, parent } = readInheritance(path, size, fork.at);
  const keptPrompts = readLiveContext(path, end).prompts;
  const events: HostEvent[] = [{ kind: "start", source: "resume", fork: defined({ parent }), keptPrompts }];
  // Plugins were told of that compaction before they knew what the conversation had held, so they are told again.
  if (fork.isCompacted) events.push({ kind: "compacted", cause: "compaction" });
  return events;
}
