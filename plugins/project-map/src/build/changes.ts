import { inspect } from "../disk.ts";
import type { FileFacts } from "../parse/facts.ts";
import { parentOf } from "../paths.ts";
import { absolute, type Layout } from "../store/layout.ts";
import type { Survey } from "./survey.ts";

export interface Edit {
  before: FileFacts;
  after: FileFacts;
}

/** The changes as edits, unless a file came, went or changed its kind, which can move where any import leads. */
export function editsInPlace({ added, removed, outdated }: Survey, read: FileFacts[]): Edit[] | undefined {
  if (added.length > 0 || removed.length > 0) return undefined;
  const earlier = new Map(outdated.map((facts) => [facts.path, facts]));
  const kindOf = (facts: FileFacts): string => `${facts.skipped} ${facts.packageName} ${Boolean(facts.definitions)}`;
  const edits = read.flatMap((after) => {
    const before = earlier.get(after.path);
    return before && kindOf(before) === kindOf(after) ? { before, after } : [];
  });
  return edits.length === read.length ? edits : undefined;
}

/** The directories that hold any of `paths`, at any depth. */
export function directoriesAbove(paths: string[]): Set<string> {
  const above = new Set(["."]);
  for (const path of paths) for (let each = parentOf(path); !above.has(each); each = parentOf(each)) above.add(each);
  return above;
}

/** Whether anything came or went in a directory since `time`, ignored files and pairs included. */
export function isTouchedSince(layout: Layout, directory: string, time: number): boolean {
  return (inspect(absolute(layout.root, directory))?.ctimeMs ?? time) >= time;
}
