import { forEachChild, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { COST } from "../analysis/budget.ts";
import { FileAccess } from "../analysis/file-access.ts";
import { type Frame, joinOutput } from "../analysis/scope.ts";
import { isKnown, type Stream } from "../analysis/unknowns.ts";
import { expandBraces } from "../patterns/braces.ts";
import { glob } from "../patterns/glob.ts";
import { hasWildcard, quotePattern, unquotePattern } from "../patterns/pattern.ts";
import { runScript } from "./control-flow.ts";
import { expandParameter, lookUp } from "./parameters.ts";

// While a word is expanded, one noncharacter marks where it splits, and another keeps an empty quoted field.
const SPLIT = "\ufdd2";
const KEEP = "\ufdd3";

/** The fields of a word, after every expansion that the shell would do. */
export function expandWord(word: Word, frame: Frame): string[] {
  const { analysis, scope } = frame;
  analysis.budget.spend(COST.word + word.text.length);
  if (!word.parts && !word.text.startsWith("~")) return [word.value];
  return expandBraces(encodeWord(word, frame, true), analysis.budget)
    .flatMap((pattern) => expandTilde(pattern, frame).split(SPLIT))
    .flatMap((field) => {
      if (field === "") return [];
      const pattern = field.replaceAll(KEEP, "");
      const matches = hasWildcard(pattern) ? glob(pattern, new FileAccess(analysis, scope.cwd), scope.globsHidden) : [];
      return matches.length > 0 ? matches : [unquotePattern(pattern)];
    });
}

/** A word as one string, as in an assignment: no splitting, braces or globs. */
export function expandText(word: Word, frame: Frame): string {
  if (!word.parts && !word.text.startsWith("~")) return word.value;
  return unquotePattern(expandTilde(expandPattern(word, frame), frame));
}

/** A word as a pattern, in which what was quoted is plain. */
export function expandPattern(word: Word, frame: Frame): string {
  return encodeWord(word, frame, false).replaceAll(KEEP, "").replaceAll(SPLIT, " ");
}

/** The text of a here-document's parts. */
export function expandParts(parts: readonly WordPart[], frame: Frame): string {
  return parts.map((part) => valuesOf(part, frame).join(" ")).join("");
}

/** Follows the substitutions inside arithmetic and tests, whose own value does not matter. */
export function runSubstitutionsIn(node: SyntaxNode, frame: Frame): void {
  frame.analysis.budget.spend(COST.word);
  if (node.type === "Script") capture(node, frame);
  else forEachChild(node, (child) => runSubstitutionsIn(child, frame));
}

function encodeWord(word: Word, frame: Frame, splits: boolean): string {
  return word.parts ? word.parts.map((part) => encode(part, frame, splits)).join("") : unquotedText(word.text);
}

function encode(part: WordPart, frame: Frame, splits: boolean): string {
  const encodeAll = (parts: readonly WordPart[]): string => parts.map((inner) => encode(inner, frame, splits)).join("");
  switch (part.type) {
    case "Literal":
      return unquotedText(part.text);
    case "Glob":
      return part.parts ? `[${encodeAll(part.parts)}]` : part.text;
    case "ExtendedGlob":
      return part.parts ? `${part.operator}(${encodeAll(part.parts)})` : part.text;
    case "BraceExpansion":
      return part.parts ? `{${encodeAll(part.parts)}}` : part.text;
    case "SingleQuoted":
    case "AnsiCQuoted":
      return KEEP + quotePattern(part.value);
    case "DoubleQuoted":
    case "LocaleString": {
      const lists = part.parts.map((inner) => valuesOf(inner, frame));
      // "$@" with no arguments is no field at all.
      if (lists.length === 1 && lists[0]?.length === 0) return "";
      return KEEP + lists.map((values) => values.map(quotePattern).join(SPLIT + KEEP)).join("");
    }
    default: {
      const separators = splits ? (frame.scope.variables.get("IFS")?.[0] ?? " \t\n") : "";
      const text = valuesOf(part, frame).join(SPLIT);
      return text.replace(/[\s\\{},~:;|]/g, (char) => (separators.includes(char) ? SPLIT : `\\${char}`));
    }
  }
}

function valuesOf(part: WordPart, frame: Frame): string[] {
  const values = evaluate(part, frame);
  for (const value of values) frame.analysis.budget.spend(10 + value.length * 3);
  return values;
}

function evaluate(part: WordPart, frame: Frame): string[] {
  const { unknowns, disk, budget, flow } = frame.analysis;
  switch (part.type) {
    case "SimpleExpansion":
      return lookUp(part.text.slice(1), frame) ?? [frame.analysis.unknownVariable(part.text, part.text.slice(1))];
    case "ParameterExpansion":
      return budget.nested(() => expandParameter(part, frame));
    case "CommandExpansion": {
      const output = capture(part.script, frame);
      const printed = output();
      let end = printed.length;
      while (printed[end - 1] === "\n") end--;
      const text = printed.slice(0, end);
      if (isKnown(text)) return [text];
      const unknown = unknowns.add(part.text, () => text);
      return [flow.mark(unknown, flow.traceStreams([output]))];
    }
    case "ProcessSubstitution": {
      const printed = capture(part.script, frame);
      const path = `/dev/fd/${63 + disk.madeFiles.size}`;
      disk.madeFiles.set(path, printed);
      return [flow.mark(path, flow.traceStreams([printed]))];
    }
    case "ArithmeticExpansion":
      runSubstitutionsIn(part, frame);
      return [unknowns.add(part.text)];
    default:
      return ["value" in part ? part.value : part.text];
  }
}

function capture(script: ParsedScript | undefined, frame: Frame): Stream {
  const output: Stream[] = [];
  // The parser reads a substitution again at each level of nesting.
  frame.analysis.budget.spend(script ? (script.end - script.pos) * 8 : 0);
  frame.analysis.budget.nested(() => runScript(script, { ...frame, output }));
  return joinOutput(frame.analysis, output);
}

function unquotedText(text: string): string {
  return text.replaceAll("\\\n", "");
}

function expandTilde(pattern: string, frame: Frame): string {
  return pattern.replace(/^~([+-]?)(?=\/|$)/, (tilde, sign: string) => {
    const [directory] = lookUp(sign === "+" ? "PWD" : sign === "-" ? "OLDPWD" : "HOME", frame) ?? [];
    return directory === undefined ? frame.analysis.unknowns.add(tilde) : quotePattern(directory);
  });
}
