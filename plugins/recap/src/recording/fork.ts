import type { FullContext, Records } from "@cuecard/core";
import { type Owner, readHeads, readTurns, writeTurns } from "../record/store.ts";
import { appendTurns, type Turn } from "../record/turn.ts";
import { hashPrompt, rewindTurns } from "./rewind.ts";

/** How many of the latest conversations are searched for a parent that the host did not name. */
const MOST_CANDIDATES = 50;

/** Begins a fork's record with its parent's, as far as the fork's context goes. */
export function inheritFromParent({ event, state }: FullContext<unknown>, owner: Owner): void {
  if (state.conversation.get<{ hasInherited: true }>()) return;
  const { records } = state;
  const { keptPrompts, fork } = event;
  const named = fork?.parent === owner.conversation ? undefined : fork?.parent;
  const parent = named ? readTurns(records, named) : findParentTurns(records, owner, keptPrompts ?? []);
  if (parent.length === 0) return;
  // What a compaction has kept does not tell where the fork began.
  const isCompaction = event.kind === "compacted" && event.cause !== "rewind";
  const isPositionKnown = keptPrompts !== undefined && !(isCompaction && keptPrompts.length === 0);
  const inherited = isPositionKnown ? rewindTurns(parent, keptPrompts) : parent;
  writeTurns(records, owner, appendTurns(inherited, readTurns(records, owner.conversation)));
  state.conversation.set({ hasInherited: true });
}

/** The conversation that has most of the prompts, and at least half of them. Of several, the latest. */
function findParentTurns(records: Records, owner: Owner, keptPrompts: string[]): Turn[] {
  const own = new Set(readTurns(records, owner.conversation).map(({ promptHash }) => promptHash));
  const kept = keptPrompts.map(hashPrompt).filter((hash) => !own.has(hash));
  let best = { turns: [] as Turn[], shared: 0 };
  for (const { conversation } of readHeads(records, MOST_CANDIDATES)) {
    if (best.shared === kept.length) break;
    const turns = readTurns(records, conversation);
    const recorded = new Set(turns.map(({ promptHash }) => promptHash));
    const shared = kept.filter((hash) => recorded.has(hash)).length;
    if (shared > best.shared) best = { turns, shared };
  }
  return best.shared * 2 >= kept.length ? best.turns : [];
}
