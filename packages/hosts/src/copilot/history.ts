import type { EngineInput } from "@cuecard/core";
import type { HostEvent } from "../shared/event-readers.ts";
import { type Position, readChanges, readLiveContext } from "./transcript.ts";

export interface HistoryMemory {
  position: Position;
  /** Set from a PreCompact until the transcript shows that compaction, so that it does not count twice. */
  isCompacting: true | undefined;
  planMode: boolean;
}

/** Past about 24,000 characters of prompts, a compaction leaves some out and cuts others. This is well within that. */
const SURELY_KEPT = { prompts: 10, characters: 6000 };

/**
 * What the engine must be told before an event of the CLI's main agent. No hook tells of a rewind or names a fork,
 * and Claude Code's entries do not hear of a compaction.
 */
export function catchUp(path: string, memory: Partial<HistoryMemory>): EngineInput[] {
  const isNew = memory.position === undefined;
  const { position, isRewound, compactions, planMode } = readChanges(path, memory.position);
  memory.position = position;
  if (planMode !== undefined) memory.planMode = planMode;

  const unannounced = compactions.slice(memory.isCompacting ? 1 : 0);
  if (compactions.length > 0 || isRewound) memory.isCompacting = undefined;
  if (isNew) return describeFork(path, compactions.includes(true));
  if (isRewound) return [describeContext(path, { kind: "compacted", cause: "rewind" })];
  return unannounced.includes(true) ? [describeContext(path, { kind: "compacted", cause: "compaction" })] : [];
}

/** A conversation that is new to cuecard, and already has prompts, began as a copy. */
function describeFork(path: string, isCompacted: boolean): EngineInput[] {
  const forked = describeContext(path, { kind: "start", source: "resume", fork: {} });
  if (!forked.event?.keptPrompts?.length) return [];
  return isCompacted ? [forked, describeContext(path, { kind: "compacted", cause: "compaction" })] : [forked];
}

/** The prompts that a compaction is sure to keep. Where that is in doubt it is none, so that a recap repeats them. */
export function findKeptPrompts(prompts: string[]): string[] {
  const characters = prompts.reduce((sum, prompt) => sum + prompt.length, 0);
  return prompts.length <= SURELY_KEPT.prompts && characters <= SURELY_KEPT.characters ? prompts : [];
}

function describeContext(path: string, event: HostEvent): EngineInput {
  const { markers, prompts } = readLiveContext(path);
  const keptPrompts = event.cause === "compaction" ? findKeptPrompts(prompts) : prompts;
  return { event: { ...event, keptPrompts }, scan: { markers, settled: true }, deliver: false };
}
