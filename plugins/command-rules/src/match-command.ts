import { parseGitCall } from "@cuecard/files";
import { splitWords } from "./match-syntax.ts";
import type { CommandRule } from "./rule.ts";

/** Options with the same meaning, by the command that takes them. */
const SYNONYMS = new Map([
  ["git", [["-f", "--force"]]],
  ["git push", [["-d", "--delete"]]],
  [
    "git commit",
    [
      ["-n", "--no-verify"],
      ["-a", "--all"],
    ],
  ],
  [
    "rm",
    [
      ["-f", "--force"],
      ["-r", "-R", "--recursive"],
    ],
  ],
]);

/** The value of one of these is prose, whatever it looks like. */
const TEXT_OPTION = /^(-a?m|--message|--title|--body|--grep)$/;

/** The first of a rule's commands that fits one of the command lines. */
export function findMatch(rule: CommandRule, lines: string[][]): string | undefined {
  return [rule.match].flat().find((match) => {
    const words = splitWords(match);
    return lines.some((argv) => matchesLine(words, argv));
  });
}

function matchesLine([program = "", ...wanted]: string[], argv: string[]): boolean {
  if (!matchesProgram(program, argv[0] ?? "")) return false;
  const git = parseGitCall(argv);
  const args = git ? [git.subcommand, ...git.args] : argv.slice(1);
  if (args.at(-1) === "--help" && !wanted.includes("--help")) return false;

  const name = git ? "git" : (argv[0]?.split("/").at(-1) ?? "");
  const synonyms = [name, `${name} ${args[0]}`].flatMap((key) => SYNONYMS.get(key) ?? []);
  const options = listOptions([...(git?.globals ?? []), ...args]);
  const operands: string[] = [];
  for (const [index, word] of wanted.entries()) {
    const previous = wanted[index - 1] ?? "";
    if (isOption(word)) {
      if (!hasOption(options, word, synonyms)) return false;
    } else if (!isOption(previous) || !hasOption(options, `${previous}=${word}`, [])) operands.push(word);
  }
  return startsWithOperands(args, operands);
}

function matchesProgram(wanted: string, path: string): boolean {
  const plain = (name: string): string =>
    name
      .toLowerCase()
      .replaceAll("\\", "/")
      .replace(/^\.\//, "")
      .replace(/\.(exe|cmd)$|(?<=\w)@[^/]+$/, "");
  const [pattern, given] = [plain(wanted), plain(path)];
  // A rule with a directory in it still fits when the agent stands in that directory.
  const depth = Math.min(pattern.split("/").length, given.split("/").length);
  const [wantedEnd = "", givenEnd = ""] = [pattern, given].map((name) => name.split("/").slice(-depth).join("/"));
  return matchesWord(wantedEnd, givenEnd) || matchesWord(wantedEnd, givenEnd.replace(/[\d.]+$/, ""));
}

function isOption(word: string): boolean {
  return /^--?[^-]/.test(word);
}

/** Each option in every form that a rule may name: as written, without its value, with it, and letter by letter. */
function listOptions(args: string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.slice(0, end).flatMap((word, index) => {
    if (!isOption(word) || TEXT_OPTION.test(args[index - 1] ?? "")) return [];
    const next = args[index + 1];
    const joined = next === undefined || word.includes("=") ? [] : [`${word}=${next}`];
    return [word, word.split("=", 1)[0] ?? "", ...joined, ...splitCluster(word)];
  });
}

/** Longer words after one dash, such as `-delete`, are options of their own. */
function splitCluster(word: string): string[] {
  return /^-[a-zA-Z]{2,4}$/.test(word) ? Array.from(word.slice(1), (letter) => `-${letter}`) : [];
}

function hasOption(options: string[], wanted: string, synonyms: string[][]): boolean {
  const spellings = synonyms.find((group) => group.includes(wanted)) ?? [wanted];
  if (spellings.some((spelling) => options.some((option) => matchesWord(spelling, option)))) return true;
  const letters = splitCluster(wanted);
  return letters.length > 0 && letters.every((letter) => hasOption(options, letter, synonyms));
}

/**
 * Whether the operands begin with the wanted ones, where `**` stands for any number.
 * A word after an option may be its value, so it may be passed over.
 */
function startsWithOperands(args: string[], wanted: string[]): boolean {
  let reached = new Set([0]);
  for (const [index, word] of args.entries()) {
    if (isOption(word) || word === "--" || TEXT_OPTION.test(args[index - 1] ?? "")) continue;
    const previous = args[index - 1] ?? "";
    const mayBeValue = isOption(previous) && !previous.includes("=");
    const next = new Set<number>();
    for (const count of reached) {
      const at = wanted[count] === "**" ? count + 1 : count;
      if (mayBeValue || at > count || count === wanted.length) next.add(count);
      if (at < wanted.length && matchesWord(wanted[at] ?? "", word)) next.add(at + 1);
    }
    reached = next;
  }
  return [...reached].some((count) => wanted.slice(count).every((word) => word === "**"));
}

/** Whether a text fits a pattern in which `*` stands for any characters. It never backtracks. */
export function matchesWord(pattern: string, text: string): boolean {
  if (!pattern.includes("*")) return pattern === text;
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop() ?? "";
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}
