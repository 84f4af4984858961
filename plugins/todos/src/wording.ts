import { type HostTodo, oneLine } from "@cuecard/core";
import { isOpen } from "./store.ts";

const SHOWN_CHARACTERS = 200;
const STATUS_NOTES = { pending: "", in_progress: " (in progress)", done: " (done)" };

export function countTasks(count: number, adjective: string): string {
  return `${count} ${adjective} ${count === 1 ? "task" : "tasks"}`;
}

export function lineOf({ id, text, status }: HostTodo & { id?: number }, limit?: number): string {
  return `- ${id === undefined ? "" : `#${id} `}${oneLine(text, limit)}${STATUS_NOTES[status]}`;
}

/** Up to `limit` open tasks, those in progress first, then a count of the others. */
export function summarise(todos: HostTodo[], limit: number): string[] {
  const open = [
    ...todos.filter(({ status }) => status === "in_progress"),
    ...todos.filter(({ status }) => status === "pending"),
  ];
  const done = todos.length - todos.filter(isOpen).length;
  const counts = [
    open.length === 0 && "No open tasks.",
    open.length > limit && `${open.length - limit} more open.`,
    done > 0 && `${done} done.`,
  ].filter(Boolean);
  const lines = open.slice(0, limit).map((todo) => lineOf(todo, SHOWN_CHARACTERS));
  return counts.length > 0 ? [...lines, counts.join(" ")] : lines;
}
