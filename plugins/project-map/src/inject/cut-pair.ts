import { estimateTokens, oneLine } from "@cuecard/core";

const MAX_LINES = 400;
const MAX_LINE_LENGTH = 400;

/** A line of a pair. A definition's `parent` is its file's line. */
export interface PairLine {
  text: string;
  place: number;
  parent?: PairLine | undefined;
}

/**
 * The lines of a pair that are worth most and fit in `maxTokens`, in their own order. A line of no worth is left out.
 * It needs no more of the text than its indentation, so it also serves for a pair that someone else wrote.
 */
export function cutPair(text: string, maxTokens: number, weigh: (line: PairLine) => number = weighByDepth): string {
  const lines = parseLines(text);
  const ranked = lines
    .map((line) => ({ line, worth: weigh(line) }))
    .filter(({ worth }) => worth > 0)
    .sort((left, right) => right.worth - left.worth);
  const kept = new Set<PairLine>();
  let room = maxTokens;
  for (const { line } of ranked) {
    const needed = [line.parent, line].filter((each): each is PairLine => each !== undefined && !kept.has(each));
    const cost = needed.reduce((sum, each) => sum + estimateTokens(`${each.text}\n`), 0);
    if (cost > room) continue;
    room -= cost;
    for (const each of needed) kept.add(each);
  }
  return lines.flatMap((line) => (kept.has(line) ? line.text : [])).join("\n");
}

function weighByDepth({ parent }: PairLine): number {
  return parent ? 1 : 2;
}

function parseLines(text: string): PairLine[] {
  const lines: PairLine[] = [];
  let parent: PairLine | undefined;
  for (const row of text.split("\n", MAX_LINES).filter((each) => each.trim() !== "")) {
    const isNested = /^\s/.test(row);
    const shortened = row.length > MAX_LINE_LENGTH ? oneLine(row, MAX_LINE_LENGTH) : row;
    const line = { text: shortened, place: lines.length, parent: isNested ? parent : undefined };
    if (!isNested) parent = line;
    lines.push(line);
  }
  return lines;
}
