const MAX_LENGTH = 500;
const QUOTED = /"[^"]*"|'[^']*'/g;

/** The words of a `match`. Quotes hold a word with spaces together. */
export function splitWords(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(QUOTED, (quoted) => quoted.slice(1, -1)));
}

/** Each is a mistake that would leave a rule matching nothing, with what to write instead. */
const MISTAKES: [pattern: RegExp, problem: string][] = [
  [/^\s*$/, 'It is empty. Name a program and its arguments, such as "git push --force".'],
  [/\S\s*\n\s*\S| - \w/, "It holds several commands. Make them a list, with each item indented alike."],
  [/^\s*\w+\(.*\)\s*$|:\*\s*$/, 'It is in a host\'s permission syntax. Write only the command, such as "git push".'],
  [/[“”‘’`]/, "It has typographic quotes or backticks. Use straight quotes, or none."],
  [/(^|\s)[–—]/, "It has a typographic dash. Write an option with - or --."],
  [/["']/, "It has a quote that is not closed."],
  [
    /^\s*\^|\$\s*$|\\[sbwd]|\w\.[*+]|\s\.[*+]\s|^\s*\/.*\s.*\/[a-z]*$/,
    "It is a regular expression. Write plain words, with * for any text.",
  ],
  [/[|&;<>()]/, "It has a shell operator, and a rule matches one program. Give a list to match any of several."],
  [/,\s/, "It has a comma. Give a list to match any of several commands."],
  [/^\s*(-|\$\s|\w+=)/, "It does not start with a program. Put the program's name first."],
  [/^\s*(cd|export|eval|exit|unset)(\s|$)/, "It names a part of the shell itself, and a rule matches programs."],
];

/** Why a `match` could never match; undefined if it is sound. */
export function findMatchProblem(text: string): string | undefined {
  if (text.length > MAX_LENGTH) return `It is over ${MAX_LENGTH} characters. Name only the words that matter.`;
  const unquoted = text.replace(QUOTED, "x");
  const mistake = MISTAKES.find(([pattern]) => pattern.test(unquoted));
  if (mistake) return mistake[1];
  const isQuotedWhole = /^\s*("[^"]* [^"/]*"|'[^']* [^'/]*')\s*$/.test(text);
  return isQuotedWhole
    ? "It is quoted twice, so it names one program with spaces. Remove the inner quotes."
    : undefined;
}
