import { FileAccess } from "../analysis/file-access.ts";
import { joinOutput } from "../analysis/scope.ts";
import { expandWildcards } from "./paths.ts";
import type { Argument, Session } from "./session.ts";
import { isKind, toText, toTexts, type Value } from "./values.ts";

/** Unix's file tools, whose wildcards are expanded for them and whose lists are of files. */
const TAKES_FILES = /^(rm|cp|mv|cat|ls|head|tail|touch|chmod|sed|tee|wc|grep|tar|zip|gzip|dos2unix|truncate)$/;

/** The words that a program is handed. */
export function toWords(args: Argument[]): string[] {
  return args.flatMap(({ parameter, value, isCommaList }) => {
    if (parameter !== undefined) return [value === undefined ? `-${parameter}` : `-${parameter}:${toText(value)}`];
    if (isKind(value, "table")) return [toText(value)];
    return isCommaList ? [toTexts(value).join(",")] : toTexts(value);
  });
}

/** Follows a program through the same tables as bash uses, and returns its output. */
export function runNative(
  path: string,
  args: Argument[],
  piped: Value[] | undefined,
  location: string,
  session: Session,
): Value[] {
  const { analysis } = session;
  const files = new FileAccess(analysis, location);
  // Windows finds a program in any letter case, and with or without its ending.
  const name = /^[\w.-]+$/.test(path) ? path.toLowerCase().replace(/\.(exe|cmd|ps1)$/, "") : path;
  // To any other program, a list that is written with commas is one word.
  const spread = TAKES_FILES.test(name) ? args.map((each) => ({ ...each, isCommaList: false })) : args;
  const words = toWords(spread).flatMap((word) => {
    const plain = withForwardSlashes(word, files);
    const matches = TAKES_FILES.test(name) && !plain.startsWith("-") ? expandWildcards(plain, files) : [];
    return matches.length > 0 ? matches : [plain];
  });

  const frame = session.createFrame(location);
  const readInput = (): string => `${toTexts(piped).join("\n")}\n`;
  const input = piped ? analysis.flow.mark(readInput, session.trace(piped)) : frame.input;
  frame.runner.runProgram([name, ...words], { ...frame, input });

  session.hasChangedUnnamed ||= analysis.effect !== "none";

  const output = analysis.unknowns.add(`$(${name})`, joinOutput(analysis, frame.output));
  return [analysis.flow.mark(output, analysis.flow.traceStreams(frame.output))];
}

/** A word that is plainly a path gets forward slashes. In any other, such as a regular expression, they are escapes. */
function withForwardSlashes(word: string, files: FileAccess): string {
  const [, first] = /^(?:--?[\w-]+=)?([^\\\n"'|(){}^]+)\\[^\n"'|(){}^]*$/.exec(word.slice(0, 1000)) ?? [];
  if (first === undefined || word.length > 1000) return word;
  const isPath = /^[a-z]:$|\ufdd1$/i.test(first) || files.isDirectory(first);
  return isPath ? word.replaceAll("\\", "/") : word;
}
