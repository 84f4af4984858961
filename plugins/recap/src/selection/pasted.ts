import { STRONG_CUE } from "./cues.ts";

/** Scripts that are written without spaces between words. */
export const UNSPACED: RegExp = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

const PLAIN_WORD = /^[("'“«¿¡*_]*\p{L}[\p{L}\p{M}'’-]*[.,;:!?)"'”»*_।،]*$/u;
const LIST_MARKER = /^\s*(?:[-*•]|\d{1,2}[.)]|#{1,6})\s+/;

const MACHINE_LINE = new RegExp(
  [
    /^\s*\[?(?:\d{4}[-/]\d\d[-/]\d\d|(?:\w{3} +\d\d? )?\d\d?:\d\d:\d)/, // a log's timestamp
    /^\s*\[?(?:INFO|WARN|WARNING|ERROR|DEBUG|TRACE|FATAL|FAIL|PASS)\b(?![:!] [A-Za-z]+ [a-z]+ [a-z])/,
    /^\s*(?:npm (?:ERR!|warn|error)|(?:error|warning|fatal|hint|remote|panic)(?:\[\w+\])?: |\w+(?:Error|Exception|Warning): )/,
    /^\s*(?:at \S+ \(|at \S+:\d|File ".*", line \d|\S+\.\w+[:(]\d+[:,)])/, // a stack frame, or a compiler's message
    /^\s*(?:\/\/|\/\*|[$>|│├└╭╰⎿⏺✓✗]|[-=+]{3}|@@|[{}\]]|<\/?[a-z_-]+[ >])/,
    /^\s*(?:import .*["']|(?:const|let|var) \w+ =|(?:def|func|function|fn) \w+\()/,
    /^[-+](?: {3}|\t)|^\+ ?\/\//, // a line of a diff
    /[{}]\s*$|\);\s*$/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

/** Whether a line is a log's, a program's or a table's, rather than the user's own prose. */
export function looksPasted(line: string): boolean {
  if (MACHINE_LINE.test(line)) return true;
  const isListItem = LIST_MARKER.test(line);
  const text = line
    .replace(LIST_MARKER, "")
    .replace(/`[^`]*`/g, "code")
    .trim();
  if ((text.match(UNSPACED)?.length ?? 0) * 4 > text.length) return false;
  const words = text.split(/\s+/);
  const plainShare = words.filter((word) => PLAIN_WORD.test(word)).length / words.length;
  const isIndented = /^(?: {4}|\t)/.test(line) && !isListItem;
  if (plainShare >= (isIndented ? 0.8 : 0.5)) return false;
  // "Never edit a.ts, b.ts, c.ts" is mostly paths, but it is prose.
  return isIndented || !PLAIN_WORD.test(words[0] ?? "") || !STRONG_CUE.test(text.toLowerCase());
}
