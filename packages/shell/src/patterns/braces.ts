import { type Budget, COST } from "../analysis/budget.ts";

const MAX_SEQUENCE = 200;

/** The patterns that `{a,b}` and `{1..3}` in a pattern stand for. */
export function expandBraces(pattern: string, budget: Budget): string[] {
  budget.spend(COST.word * 5 + pattern.length * 5);
  const open: number[][] = [];
  for (let at = 0; at < pattern.length; at++) {
    const char = pattern[at];
    if (char === "\\") at++;
    else if (char === "{") open.push([at]);
    else if (char === ",") open.at(-1)?.push(at);
    else if (char === "}" && open.length > 0) {
      const cuts = [...(open.pop() ?? []), at];
      const pieces = cuts.slice(1).map((cut, index) => pattern.slice((cuts[index] ?? 0) + 1, cut));
      const choices = pieces.length > 1 ? pieces : sequenceOf(pieces[0] ?? "");
      if (!choices) continue;
      const [before, after] = [pattern.slice(0, cuts[0]), pattern.slice(at + 1)];
      return [
        ...new Set(budget.nested(() => choices.flatMap((choice) => expandBraces(before + choice + after, budget)))),
      ];
    }
  }
  return [pattern];
}

/** The numbers from `first` to `last`; of a long run, its start and its end. */
export function countFrom(first: number, last: number, step: number): number[] {
  const length = Math.floor(Math.abs(last - first) / step) + 1;
  const nth = (index: number): number => first + Math.sign(last - first) * step * index;
  return Array.from({ length: Math.min(length, MAX_SEQUENCE) }, (_, n) => nth(n === MAX_SEQUENCE - 1 ? length - 1 : n));
}

function sequenceOf(text: string): string[] | undefined {
  const [, first, last, by = "1"] =
    /^(-?\d{1,9}|[a-zA-Z])\.\.(-?\d{1,9}|[a-zA-Z])(?:\.\.-?(\d{1,9}))?$/.exec(text) ?? [];
  if (!first || !last || /\d/.test(first) !== /\d/.test(last)) return undefined;
  const step = Number(by) || 1;
  if (!/\d/.test(first))
    return countFrom(first.charCodeAt(0), last.charCodeAt(0), step).map((code) => String.fromCharCode(code));
  const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  return countFrom(Number(first), Number(last), step).map((number) => String(number).padStart(width, "0"));
}
