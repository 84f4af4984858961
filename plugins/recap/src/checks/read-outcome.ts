import { type Event, oneLine } from "@cuecard/core";
import { sanitise } from "../text/sanitise.ts";
import type { Check, FoundCheck, Outcome } from "./check.ts";
import { BARE_FAILURE, DETAIL_LINE, ERROR_LINE, NEVER_RAN, PASSED, TEST_FAILED, TOOL_FAILED } from "./output-signs.ts";

const OUTPUT_LIMIT = 60_000;
const COMMAND_LIMIT = 160;
const LINE_LIMIT = 200;
const MOST_LINES = 5;
/** The exit codes of a command that was interrupted, which says nothing of the code. */
const INTERRUPTED = [130, 143];

/** How the checks of a shell command ended, or undefined where that cannot be told. */
export function readOutcome(event: Event, found: FoundCheck[]): Outcome | undefined {
  const command = event.action?.command ?? "";
  const isInBackground = event.jobs?.some(({ status }) => status === "running") || /[^&]&\s*$/.test(command);
  if (isInBackground || INTERRUPTED.includes(event.exitCode ?? 0)) return undefined;

  const lines = splitOutput(event.output ?? "");
  if (lines.slice(0, 3).some((line) => NEVER_RAN.test(line))) return undefined;
  const endsWithCheck = found.some(({ isLast }) => isLast);
  const checks = found.map(({ check }) => check);
  const passed = judge(event, checks, lines, endsWithCheck);
  if (passed === undefined) return undefined;
  const clean = (word: string): string => oneLine(sanitise(word, 1000), COMMAND_LIMIT);
  const blamed = passed ? checks : blame(checks, lines);
  return {
    command: clean(command),
    checks: blamed
      .slice(0, 8)
      .map((check) => ({ ...check, words: clean(check.words.join(" ")).split(" ").filter(Boolean) })),
    passed,
    lines: passed ? [] : pickFailureLines(lines),
  };
}

function splitOutput(output: string): string[] {
  const lines = sanitise(output, OUTPUT_LIMIT).split("\n");
  // Bytes that were not text have become replacement characters.
  const readable = lines.filter((line) => !line.includes("\ufffd"));
  return readable.map((line) => line.trim().slice(0, 500)).filter(Boolean);
}

/** A task runner may put the task's name before each line, as in `[test] FAIL` or `web:test: FAIL`. */
function matches(pattern: RegExp, line: string): boolean {
  return pattern.test(line) || pattern.test(line.replace(/^(?:\[[\w:@/. -]+\]|[\w@/.-]+[: ][\w:-]+:) +/, ""));
}

function judge(event: Event, checks: Check[], lines: string[], endsWithCheck: boolean): boolean | undefined {
  const unquoted = (event.action?.command ?? "").replace(/'[^']*'|"[^"]*"/g, "").trim();
  // After `npm test | tail` or `npm test; echo done`, the exit code is that of the last program.
  const isStatusHidden = /\|/.test(unquoted) || (!endsWithCheck && /[;\n]/.test(unquoted));
  const hasFailed = event.exitCode === undefined ? event.succeeded === false : event.exitCode !== 0;
  if (!isStatusHidden && event.exitCode === 0) return true;
  if (endsWithCheck && hasFailed) return false;

  const shows = (pattern: RegExp): boolean => lines.some((line) => matches(pattern, line));
  if (shows(TEST_FAILED) || shows(TOOL_FAILED)) return false;
  if (shows(PASSED)) return true;
  if (shows(ERROR_LINE)) return false;
  if (!isStatusHidden) return !hasFailed;
  // Compilers and linters say nothing when all is well. A package manager only echoes the script.
  const isSilent = event.output !== undefined && lines.every((line) => /^[>$] /.test(line));
  const isFiltered = /\b(?:grep|rg|awk|sed|wc)\b|(?<!2)>(?!&)/.test(unquoted);
  return isSilent && !isFiltered && checks.every(({ kind }) => kind !== "test") ? true : undefined;
}

/** Of `npm run lint && npm test`, the checks that the output shows to have failed. */
function blame(checks: Check[], lines: string[]): Check[] {
  const isTestFailure = lines.some((line) => matches(TEST_FAILED, line));
  const isToolFailure = lines.some((line) => matches(TOOL_FAILED, line) && !BARE_FAILURE.test(line));
  if (isTestFailure === isToolFailure) return checks;
  const blamed = checks.filter(({ kind }) => (kind === "test") === isTestFailure);
  return blamed.length > 0 ? blamed : checks;
}

/** A few lines, in their order: first what failed, then why. Where none is recognised, the end of the output. */
function pickFailureLines(lines: string[]): string[] {
  const telling = [...new Set(lines)].filter((line) => !BARE_FAILURE.test(line) && !/^(?:[>$✓✔] |at )/.test(line));
  const find = (...patterns: RegExp[]): string[] =>
    telling.filter((line) => patterns.some((pattern) => matches(pattern, line)));
  const failed = find(TEST_FAILED, TOOL_FAILED);
  const reasons = [...find(ERROR_LINE), ...find(DETAIL_LINE)];
  const picked = new Set([...failed.slice(0, 2), ...reasons.slice(0, 3), ...failed, ...reasons]);
  if (picked.size === 0) for (const line of telling.filter((each) => /fail|error/i.test(each))) picked.add(line);
  // A count such as "1 failed" does not say what failed, so the lines before it are added.
  const hasOnlyCounts = [...picked].every((line) => /\b\d+ (?:tests? )?(?:fail|error)|fail \d/.test(line));
  if (hasOnlyCounts) for (const line of telling.slice(-3)) picked.add(line);
  const chosen = new Set([...picked].slice(0, MOST_LINES));
  const ordered = chosen.size > 0 ? telling.filter((line) => chosen.has(line)) : lines.slice(-3);
  return ordered.map((line) => oneLine(line, LINE_LIMIT));
}
