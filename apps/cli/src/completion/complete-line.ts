import type { Argument, Command } from "@cuecard/core";
import { commandFor } from "../catalogue.ts";
import { flagOf, isFlag } from "../usage.ts";

export type Completable = Pick<Command, "path" | "arguments">;

const COMMON_FLAGS = ["--json", "--help", "-C"];

/** Candidates come from plugins and go to a shell, so only plain words are offered. */
const isPlain = (word: string): boolean => /^[\w@./-]+$/.test(word);

/** The words that may stand at the end of `line`, which begins with the program's name. None means a file's name. */
export function completeLine(line: string, commands: Completable[], hostIds: string[]): string[] {
  const typed: string[] = line.match(/(?:\\.|"[^"]*"?|'[^']*'?|\S)+/g) ?? [];
  const current = line.endsWith(typed.at(-1) ?? "") ? (typed.pop() ?? "") : "";
  if (typed.includes("--") || typed.at(-1) === "-C") return [];
  const words = typed.filter((word, index) => index > 0 && !COMMON_FLAGS.includes(word) && typed[index - 1] !== "-C");
  const candidates = listCandidates(words[0] === "help" ? words.slice(1) : words, current, commands, hostIds);
  return [...new Set(candidates)].filter((word) => isPlain(word) && word.startsWith(current)).sort();
}

function listCandidates(words: string[], current: string, commands: Completable[], hostIds: string[]): string[] {
  const command = commandFor(commands, words);
  const declared = command?.arguments ?? [];
  const flags = declared.filter(isFlag);
  const findValueFlag = (word: string | undefined): Argument | undefined =>
    flags.find((flag) => flag.type !== "boolean" && flagOf(flag) === word);

  const waiting = findValueFlag(words.at(-1));
  if (waiting) return waiting.choices ?? (waiting.name === "host" ? hostIds : []);
  if (current.startsWith("-")) {
    const unused = flags.filter((flag) => flag.many || !words.includes(flagOf(flag)));
    return [...unused.map(flagOf), ...COMMON_FLAGS];
  }
  const longer = commands.filter(({ path }) => words.every((word, index) => path[index] === word));
  const given = words
    .slice(command?.path.length)
    .filter((word, index, rest) => !word.startsWith("-") && !findValueFlag(rest[index - 1]));
  const next = declared.filter((argument) => !isFlag(argument))[given.length];
  return [...longer.flatMap(({ path }) => path[words.length] ?? []), ...(next?.choices ?? [])];
}
