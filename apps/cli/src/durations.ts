import { DiagnosticError } from "@cuecard/core";

const UNITS = [
  { short: "w", words: /^(w|weeks?)$/, ms: 604_800_000 },
  { short: "d", words: /^(d|days?)$/, ms: 86_400_000 },
  { short: "h", words: /^(h|hrs?|hours?)$/, ms: 3_600_000 },
  { short: "m", words: /^(m|mins?|minutes?)$/, ms: 60_000 },
  { short: "s", words: /^(s|secs?|seconds?)$/, ms: 1000 },
];

const LONGEST_MS = 366 * 86_400_000;
const PART = /(\d{1,9}(?:\.\d{1,9})?) ?([a-z]+) ?/g;

/** Reads a length of time such as `2h`, `1h30m` or `90 minutes`, into milliseconds. */
export function parseDuration(given: string): number {
  const text = given.trim().toLowerCase();
  const parts = Array.from(text.matchAll(PART), ([, count, word = ""]) => {
    return Number(count) * (UNITS.find(({ words }) => words.test(word))?.ms ?? Number.NaN);
  });
  const total = Math.round(parts.reduce((sum, part) => sum + part, 0));
  if (text.replace(PART, "") === "" && total >= 1000 && total <= LONGEST_MS) return total;
  throw new DiagnosticError({
    code: "usage",
    message: `"${given.slice(0, 100)}" is not a length of time from one second to one year.`,
    fix: "Give a number and a unit, such as 45m, 2h, 1h30m or 3d.",
  });
}

/** A length of time in one unit, such as `5m`. */
export function renderDuration(ms: number): string {
  const unit = UNITS.find((each) => ms >= 1.5 * each.ms);
  return unit ? `${Math.round(ms / unit.ms)}${unit.short}` : `${Math.max(0, Math.round(ms / 1000))}s`;
}

/** The local date and time. */
export const renderTime = (time: number | string): string => new Date(time).toLocaleString("sv");
