import type { Action, Program } from "@cuecard/core";
import { splitWords } from "./match-syntax.ts";

const MAX_GUESSED = 5000;

/**
 * The programs that a command runs. Of a command that could not be followed to its end, each line and each part
 * between operators is also taken for one, so that a rule errs towards a stop.
 */
export function listPrograms({ programs = [], command = "" }: Action): Program[] {
  const last = programs.at(-1);
  // The analysis lists the start of such a command as a program of one word.
  const isUnfinished = last?.argv.length === 1 && /\s/.test(command) && last.argv[0] === command.slice(0, 200);
  if (!isUnfinished) return programs;
  const parts = command.split(/[\n;&|()`]+/).filter((part) => part.length < 1000);
  const ends = parts.length > 2 * MAX_GUESSED ? [...parts.slice(0, MAX_GUESSED), ...parts.slice(-MAX_GUESSED)] : parts;
  return [...programs, ...[...new Set(ends)].map((part): Program => ({ argv: splitWords(part), effect: "changes" }))];
}

/** The `argv` of all that a command runs: its programs, their wrappers, and the scripts given to an interpreter. */
export function listCommandLines(action: Action): string[][] {
  const lines = [...listPrograms(action).map(({ argv }) => argv), ...(action.wrappers ?? [])];
  return [...lines, ...lines.flatMap(findScript)];
}

const INTERPRETER = /(^|\/)((ba|z|da)?sh|node|tsx|python[\d.]*|ruby|perl|php)$/;

function findScript(argv: string[]): string[][] {
  if (!INTERPRETER.test(argv[0] ?? "")) return [];
  const at = argv.findIndex((word, index) => index > 0 && !word.startsWith("-"));
  const isInlineCode = /^-[a-z]*[cnp]$|^--(eval|check)$/.test(argv[at - 1] ?? "");
  return at < 0 || isInlineCode ? [] : [argv.slice(at)];
}
