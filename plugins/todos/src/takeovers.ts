import type { FullContext } from "@cuecard/core";
import { type CloneStore, readStore } from "./store.ts";

/** Lets go of this conversation's tasks that were taken over in another worktree, so that it is sent the new list. */
export async function yieldTakenTasks({ event, state }: FullContext<unknown>): Promise<void> {
  const takeovers = state.clone.get<CloneStore>()?.takeovers?.filter(({ from }) => from === event.conversation) ?? [];
  if (takeovers.length === 0) return;
  const store = readStore(state.worktree);
  for (const task of store.tasks) {
    const { holder } = task;
    if (holder?.conversation !== event.conversation) continue;
    const takeover = takeovers.findLast(({ text, at }) => text === task.text && at >= holder.activeAt);
    if (!takeover) continue;
    task.holder = takeover.by && { ...takeover.by, isElsewhere: true };
    (await import("./edits.ts")).noteChange(store, "take", String(task.id));
    state.worktree.set(store);
  }
}
