export interface Task {
  description: string;
  done: boolean;
  /** Counted from 1. */
  line: number;
}

// A box holds at most one mark, and is no box when it is the text of a link, as in `- [a](b)`.
const TASK = /^[^\S\n]*(?:[-*+]|\d{1,9}[.)])\s*\[(?:\s*([^\]\s])\s*\](?![([])|\](?![([])|\s+\])(.*)/s;

/** Every checkbox at any depth. Only `x` means done, so `[~]` and `[-]` stay open. */
export function parseTasks(text: string): Task[] {
  const tasks: Task[] = [];
  text.split("\n").forEach((line, index) => {
    const [whole, mark, description = ""] = TASK.exec(line) ?? [];
    if (whole) tasks.push({ description: description.trim(), done: mark === "x" || mark === "X", line: index + 1 });
  });
  return tasks;
}
