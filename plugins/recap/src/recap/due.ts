import type { FullContext } from "@cuecard/core";

export const RECAP_BLOCK = "recap";

/** With less of the budget than this, not even a pointer to the recap could be sent. */
const LEAST_ROOM_TOKENS = 100;

/** Notes that the main agent's context should hold a recap, until the engine wipes its state at the next loss. */
export function markCompacted({ state }: FullContext<unknown>): void {
  state.context.set({ needsRecap: true });
}

export function markNothingToSay({ state }: FullContext<unknown>): void {
  state.context.set(undefined);
}

/** A recap is made at a compaction or a rewind. After that it is made again only if the context has lost it. */
export function isRecapDue({ event, state, budget, holds }: FullContext<unknown>): boolean {
  if (!state.context.get()) return false;
  if (event.kind === "compacted") return true;
  return !holds(RECAP_BLOCK) && budget.limit - budget.used >= LEAST_ROOM_TOKENS;
}
