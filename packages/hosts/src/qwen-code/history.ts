import { type ContextScan, type EngineInput, findMarkers, type Marker, type Reply } from "@cuecard/core";
import type { HostEvent } from "../shared/event-readers.ts";
import { LatestPrompts } from "../shared/latest-prompts.ts";
import { transcriptSize } from "../shared/transcript-file.ts";
import { type ClearingRules, removeClearedResults } from "./clearing.ts";
import { type Message, readLosses, readMessagesBackward } from "./transcript.ts";

export interface HistoryMemory {
  /** The transcript's size, and the time, when it was last looked at. */
  seen: { size: number; time: number };
  /** Set from a resume until the next look. A resume rebuilds the context from the transcript. */
  isResumed: true | undefined;
  /** Set from a compaction that a hook has told of until the next look. */
  isCompacted: true | undefined;
  /** The markers that went out in tools' results. Nothing sets those apart there from ones that a file quotes. */
  resultMarkers: string[];
}

type Memory = Partial<HistoryMemory>;

const MOST_RESULT_MARKERS = 500;

const identify = ({ key, hash }: Marker): string => `${key}@${hash}`;

export function noteResultDelivery({ context, reason }: Reply, memory: Memory): void {
  const markers = findMarkers(context || reason).map(identify);
  if (markers.length === 0) return;
  memory.resultMarkers = [...new Set([...(memory.resultMarkers ?? []), ...markers])].slice(-MOST_RESULT_MARKERS);
}

/**
 * What the engine must be told before a prompt or a compaction of the main agent. No hook tells of a rewind, of a
 * fork's parent or of cleared results. The whole context is read only where one of them may have happened.
 */
export function catchUp(path: string, memory: Memory, readRules: () => ClearingRules, now: number): EngineInput[] {
  const size = transcriptSize(path) ?? 0;
  const { seen, isResumed, isCompacted } = memory;
  Object.assign(memory, { seen: { size, time: now }, isResumed: undefined, isCompacted: undefined });
  if (size === 0) return [];

  const losses = readLosses(path, seen?.size ?? size, size);
  const isUntoldCompaction = losses.compaction && !isCompacted;
  const rules = memory.resultMarkers && readRules();
  const mayBeCleared = rules && seen && (size > rules.mostCharacters || now - seen.time >= rules.idleMs);
  if (seen && !isResumed && !losses.rewind && !isUntoldCompaction && !mayBeCleared) return [];

  const { messages, keptPrompts } = readContext(path, size);
  const scan = scanMessages(rules ? removeClearedResults(messages, rules, now) : messages, memory);
  const tell = (event: HostEvent): EngineInput => ({ event, scan, deliver: false });
  const parent = messages.findLast((message) => message.parent)?.parent;
  if (!seen && parent) {
    const forked = tell({ kind: "start", source: "resume", fork: { parent }, keptPrompts });
    return messages[0]?.isSummary ? [forked, tell(describeCompaction(messages))] : [forked];
  }
  if (losses.rewind) return [tell({ kind: "compacted", cause: "rewind", keptPrompts })];
  return [isUntoldCompaction ? tell(describeCompaction(messages)) : { scan, deliver: false }];
}

/** A compaction keeps only what the model has not answered yet: a prompt, or the results of the latest calls. */
export function readCompaction(path: string, isAutomatic: boolean, memory: Memory): EngineInput {
  const unanswered: Message[] = [];
  for (const message of readMessagesBackward(path, isAutomatic ? (transcriptSize(path) ?? 0) : 0)) {
    if (message.isAnswer || message.isSummary) break;
    unanswered.push(message);
  }
  unanswered.reverse();
  memory.isCompacted = true;
  return { event: describeCompaction(unanswered), scan: scanMessages(unanswered, memory) };
}

function describeCompaction(kept: Message[]): HostEvent {
  return { kind: "compacted", cause: "compaction", keptPrompts: kept.flatMap(({ prompt }) => prompt ?? []) };
}

/** The messages since the latest compaction, oldest first, and the prompts that led there. */
function readContext(path: string, size: number): { messages: Message[]; keptPrompts: string[] } {
  const messages: Message[] = [];
  const prompts = new LatestPrompts();
  for (const message of readMessagesBackward(path, size)) {
    if (messages.at(-1)?.isSummary) break;
    messages.push(message);
    prompts.addOlder(message.prompt);
  }
  return { messages: messages.reverse(), keptPrompts: prompts.list() };
}

function scanMessages(messages: Message[], { resultMarkers }: Memory): ContextScan {
  const known = new Set(resultMarkers);
  // What went out in a fork's parent is not known here, so its markers are taken on trust.
  const markers = messages.flatMap(({ markers, result, parent }) =>
    result && !parent ? markers.filter((marker) => known.has(identify(marker))) : markers,
  );
  return { markers, settled: true };
}
