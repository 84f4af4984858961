import { DiagnosticError, type FullContext } from "@cuecard/core";
import { type Holder, readStore, type Task } from "./store.ts";

const MINUTE_MS = 60_000;
/** Hosts do not say when a conversation ends, so one that has been silent this long counts as ended. */
const LIVE_MS = 60 * MINUTE_MS;
/** Renewing writes the list to disk, so it is not done at every event. */
const RENEW_MS = 5 * MINUTE_MS;

/** The live conversation that holds a task, unless that is `conversation` itself. */
export function findOtherHolder({ holder }: Task, conversation: string | undefined): Holder | undefined {
  if (!holder || holder.conversation === conversation) return undefined;
  return Date.now() - holder.activeAt < LIVE_MS ? holder : undefined;
}

/** Throws `todo_held` if another live conversation has started the task. */
export function assertNotHeld(task: Task, conversation: string | undefined): void {
  const holder = findOtherHolder(task, conversation);
  if (!holder) return;
  throw new DiagnosticError({
    code: "todo_held",
    message: `Task ${task.id} is in progress in another conversation (${holder.host}, ${holder.conversation}).`,
    fix: `Choose another task. If that conversation has ended, run: cuecard todo start ${task.id} --take`,
  });
}

/** Notes that this conversation is still at work on the tasks that it started. */
export function renewHolds({ event, state }: FullContext<unknown>): void {
  const store = readStore(state.worktree);
  const now = Date.now();
  const due = store.tasks
    .flatMap(({ holder }) => holder ?? [])
    .filter((holder) => holder.conversation === event.conversation && now - holder.activeAt > RENEW_MS);
  if (due.length === 0) return;
  for (const holder of due) holder.activeAt = now;
  state.worktree.set(store);
}
