import { looksPasted } from "./pasted.ts";
import { count, findShape } from "./repeats.ts";

/** A sentence of a prompt, or a line of what was pasted into it. */
export interface Sentence {
  text: string;
  /** Its place in the prompt. */
  start: number;
  end: number;
  /** Sentences on one line share this number. */
  line: number;
  isPasted: boolean;
}

interface Line {
  start: number;
  end: number;
  isPasted: boolean;
}

const LONGEST_SENTENCE = 500;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|cf|z\.B|Dr|Mr|Ms|Mrs)|^\s{0,8}\d{1,2})[.!?…।؟]["'”)*]{0,3}\s+|[。！？]\s*/g;
/** A capital letter, another script or a new line, which may begin a sentence although nothing ended the one before. */
const UNMARKED_START = /(?<=[^\s,:]\s+)(?:\p{Lu}[\p{Ll}'’]*,? (?=\S)|(?<=[ -~]{2})[^\p{sc=Latin}\P{L}])|(?<=\n)\S/gu;

export function splitSentences(prompt: string): Sentence[] {
  return findLines(prompt).flatMap((line, index) => {
    const text = prompt.slice(line.start, line.end);
    const tail = line.isPasted ? findProseTail(text) : 0;
    const toSentences = (from: number, to: number, isPasted: boolean): Sentence[] =>
      cut(text.slice(from, to), isPasted).map(([start, end]) => ({
        text: text.slice(from + start, from + end),
        start: line.start + from + start,
        end: line.start + from + end,
        line: index,
        isPasted,
      }));
    return [...toSentences(0, tail, true), ...toSentences(tail, text.length, false)];
  });
}

/** The offsets at which a sentence may begin without punctuation before it. */
export function findUnmarkedStarts(text: string): number[] {
  return [...text.matchAll(UNMARKED_START)].map(({ index }) => index);
}

/** The lines that hold text. Prose that was wrapped by hand counts as one line. */
function findLines(prompt: string): Line[] {
  const lines: Line[] = [];
  const matches = [...prompt.matchAll(/[^\n]+/g)].filter(([text]) => text.trim() !== "");
  const shapes = count(matches.map(([text]) => findShape(text)));
  let fenceEnd = 0;
  for (const { 0: text, index: start } of matches) {
    const end = start + text.length;
    const fence = /^\s*(```|~~~)/.exec(text)?.[1];
    if (fence && start >= fenceEnd) fenceEnd = findFenceEnd(prompt, fence, end);
    // Lines that differ only in their numbers are a log's, whatever their words.
    const isRepeated = (shapes.get(findShape(text)) ?? 0) > 2;
    const isFenced = end <= fenceEnd;
    const isPasted = isFenced || fence !== undefined || isRepeated || looksPasted(text.slice(0, 600));

    const previous = lines.at(-1);
    const followsLongLine =
      previous && !previous.isPasted && previous.end + 1 === start && previous.end - previous.start > 50;
    const isWrapped = followsLongLine && !isPasted && /[\p{L},]\n\p{Ll}/u.test(prompt.slice(start - 2, start + 1));
    if (isWrapped) previous.end = end;
    else lines.push({ start, end, isPasted });
  }
  return lines;
}

/** A fence that is never closed fences nothing, since the user's own words may follow it. */
function findFenceEnd(prompt: string, fence: string, from: number): number {
  const closing = prompt.indexOf(fence, from);
  return closing < 0 ? 0 : closing + fence.length;
}

/** Where the user's own sentence begins, if they typed on at the end of a pasted line. Else the line's length. */
function findProseTail(line: string): number {
  if (!/[.!。！।]\s*$/.test(line)) return line.length;
  const from = Math.max(0, line.length - 300);
  const start = findUnmarkedStarts(line.slice(from)).find((at) => !looksPasted(line.slice(from + at)));
  return start === undefined ? line.length : from + start;
}

/** The ranges of a line's sentences, without the white space around them. */
function cut(line: string, isPasted: boolean): [start: number, end: number][] {
  const marks = isPasted ? [] : [...line.matchAll(SENTENCE_END)].map((match) => match.index + match[0].length);
  const ranges: [number, number][] = [];
  let start = 0;
  for (const mark of [...marks, line.length]) {
    while (start < mark) {
      const end =
        mark - start > LONGEST_SENTENCE ? start + findBreak(line.slice(start, start + LONGEST_SENTENCE)) : mark;
      const piece = line.slice(start, end);
      const indent = piece.length - piece.trimStart().length;
      if (indent < piece.length) ranges.push([start + indent, start + piece.trimEnd().length]);
      start = end;
    }
  }
  return ranges;
}

/** Where to break a run of text that is too long to be one sentence. */
function findBreak(text: string): number {
  const clause = Math.max(text.lastIndexOf(", "), text.lastIndexOf("; "));
  const place = findUnmarkedStarts(text).at(-1) ?? (clause > 0 ? clause + 1 : text.lastIndexOf(" "));
  return place > 0 ? place : text.replace(/[\ud800-\udbff]$/, "").length;
}
