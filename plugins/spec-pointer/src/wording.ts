import { join } from "node:path";
import { oneLine } from "@cuecard/core";
import type { Section } from "./sections/parse-sections.ts";
import type { Spec } from "./specs/spec-index.ts";

export const MOST_NAMED = 6;

/** A name or path that stays on its line, whatever characters it holds. */
export function plain(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
  return /[\u0000-\u001f\u007f]/.test(text) ? JSON.stringify(text) : text;
}

export function pointerTo(root: string, { id, path }: Spec): string {
  return `${plain(id)} (${plain(join(root, path))})`;
}

/** The first few of `items` in words, and a count of the rest. */
export function listSome<Item>(
  items: Item[],
  inWords: (item: Item, position: number) => string,
  separator = ", ",
): string {
  const more = items.length > MOST_NAMED ? [`and ${items.length - MOST_NAMED} more`] : [];
  return [...items.slice(0, MOST_NAMED).map(inWords), ...more].join(separator);
}

export function governedBy(root: string, file: string, owners: Spec[]): string {
  return `${plain(file)} is governed by ${listSome(owners, (owner) => pointerTo(root, owner))}.`;
}

export function describeSection({ id }: Spec, { title, line }: Section): string {
  return `In ${plain(id)}, see ${JSON.stringify(oneLine(title, 100))} at line ${line}.`;
}

export function specLine(root: string, { id, path }: Spec): string {
  return `Spec ${plain(id)} is ground truth for this task. Read it live: ${plain(join(root, path))}`;
}
