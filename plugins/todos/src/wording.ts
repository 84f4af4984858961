import { type HostTodo, oneLine } from "@cuecard/core";
import { findOtherHolder } from "./holders.ts";
import { isOpen, type Task } from "./store.ts";

const SHOWN_CHARACTERS = 200;
const STATUS_NOTES = { pending: "", in_progress: " (in progress)", done: " (done)" };

export function countTasks(count: number, adjective: string): string {
  return `${count} ${adjective} ${count === 1 ? "task" : "tasks"}`;
}

/** An entry of the worktree's list or of a host's, as one reader is shown it. */
interface ShownTask extends HostTodo {
  id?: number;
  /** The host of the other conversation that holds it. */
  heldIn?: string | undefined;
}

/** Marks the tasks that a live conversation other than `reader` holds. */
export function markHeldTasks(tasks: Task[], reader: string | undefined): ShownTask[] {
  return tasks.map((task) => (task.holder ? { ...task, heldIn: findOtherHolder(task, reader)?.host } : task));
}

export function renderTask({ id, text, status, heldIn }: ShownTask, limit?: number): string {
  const label = id === undefined ? "" : `#${id} `;
  const note = heldIn ? ` (in progress in another conversation, on ${oneLine(heldIn)})` : STATUS_NOTES[status];
  return `- ${label}${oneLine(text, limit)}${note}`;
}

/** Up to `limit` open tasks, those in progress first, then a count of the others, with a `hint` on how to see them. */
export function summarise(todos: ShownTask[], limit: number, hint = ""): string[] {
  const open = [
    ...todos.filter(({ status }) => status === "in_progress"),
    ...todos.filter(({ status }) => status === "pending"),
  ];
  const done = todos.length - todos.filter(isOpen).length;
  const counts = [
    open.length === 0 && "No open tasks.",
    open.length > limit && `${open.length - limit} more open.${hint}`,
    done > 0 && `${done} done.`,
  ].filter(Boolean);
  const lines = open.slice(0, limit).map((todo) => renderTask(todo, SHOWN_CHARACTERS));
  return counts.length > 0 ? [...lines, counts.join(" ")] : lines;
}
