import { oneLine } from "@cuecard/core";

/** A path as one line of a pair. */
export function printable(path: string): string {
  return /[^ -~]/.test(path) ? oneLine(path) : path;
}

export function countOf(count: number, noun: string): string {
  return `${count} ${count === 1 ? noun : `${noun.replace(/y$/, "ie")}s`}`;
}
