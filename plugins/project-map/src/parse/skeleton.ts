import type { Language } from "./languages.ts";
import { opensWrappedBody } from "./wrapping-calls.ts";

const HOLDS_DECLARATIONS =
  /\b(?:class|struct|interface|enum|trait|impl|mod|namespace|module|record|union|extern|type)\b/;
const OPENS_BRACED_BODY = /\)[^(){}]*\{$/;

// Strings that can span lines, with the comments and short strings that could be taken for the start of one.
const LITERALS: Partial<Record<Language, RegExp>> = {
  python: /#.*|("""|''')[\s\S]*?(?<!\\)\1|(["'])(?:\\[\s\S]|(?!\2).){0,2000}?\2/g,
  rust: /\/\/.*|\bb?r(#*)"[\s\S]*?(?:"\1|$)|'\\?"'|"[^"\\]*(?:\\[\s\S][^"\\]*){0,2000}"/g,
  go: /\/\/.*|`[^`]*`|'\\?["`]'|"(?:\\.|[^"\\\n]){0,2000}"/g,
};
const HAS_WRAPPING_CALLS = new Set<Language>(["javascript", "typescript", "tsx", "php"]);
const INSIDE_STRING = Number.POSITIVE_INFINITY;
const MAX_HEADER_LENGTH = 400;
const MAX_INDENT = 64;

/**
 * `text` with the bodies of its functions emptied and every line in its place. Bodies are most of a file and hold
 * nothing that the map shows, so this makes a parse several times quicker. They are found by indentation, which
 * a string or a comment can mislead: see `mayCutWrongly`.
 */
export function skeletonOf(text: string, language: Language): string {
  const lines = text.split("\n");
  const indents = indentsOf(text, lines, language);
  // Where the current statement began: a signature may run over several lines.
  const startAtIndent: string[] = [];
  for (let row = 0; row < lines.length; row++) {
    const indent = indents[row] ?? -1;
    if (indent < 0 || indent > MAX_INDENT) continue;
    const line = (lines[row] ?? "").trim();
    if (!/^(?:[){>]|where\b)/.test(line)) startAtIndent[indent] = line.slice(0, MAX_HEADER_LENGTH);
    if (line.length > MAX_HEADER_LENGTH || !opensBody(line, startAtIndent[indent] ?? "", language)) continue;

    let last = row;
    let next = row + 1;
    for (; next < lines.length; next++) {
      const depth = indents[next] ?? -1;
      if (depth > indent) last = next;
      else if (depth >= 0) break;
    }
    if (last === row) continue;
    if (language === "python") {
      lines.fill("", row + 1, last);
      lines[last] = `${(lines[row] ?? "").slice(0, indent)} pass`;
    } else {
      const closer = language === "ruby" ? "end" : "}";
      if (indents[next] !== indent || !lines[next]?.startsWith(closer, indent)) continue;
      if (language !== "ruby" && !isBalanced(lines, indents, row + 1, next)) continue;
      lines.fill("", row + 1, next);
      // The shell has no empty bodies.
      if (language === "bash") lines[last] = ":";
    }
    row = last;
  }
  return lines.join("\n");
}

/**
 * Whether a syntax error in a skeleton is a reason to parse the whole text. In C, macros cause nearly all of them,
 * and in the shell, zsh's own syntax.
 */
export function mayCutWrongly(language: Language): boolean {
  return !LITERALS[language] && language !== "cpp" && language !== "bash";
}

function opensBody(line: string, start: string, language: Language): boolean {
  if (language === "python") return line.endsWith(":") && /^(?:async )?def /.test(start);
  if (language === "ruby") return line.startsWith("def ") && !/[(,]$/.test(line);
  if (!line.endsWith("{")) return false;
  if (language === "bash") return /^(?:function |[\w:.-]+ ?\(\))/.test(start);
  if (language === "rust") return /^(?:[\w()]+ )*fn /.test(start);
  if (language === "go") return start.startsWith("func ") && !/(?:struct|interface) ?\{$/.test(line);
  if (HAS_WRAPPING_CALLS.has(language) && opensWrappedBody(line === "{" ? start : line, start)) return false;
  if (
    /^(?:[/*#]|if\b|(?:\} ?)?(?:else|elseif|catch)\b)/.test(start) ||
    HOLDS_DECLARATIONS.test(start.split("(", 1)[0] ?? "")
  )
    return false;
  return OPENS_BRACED_BODY.test(line === "{" ? `${start}{` : line) && !/[:|&<,] ?\{$/.test(line);
}

/** Whether the lines close every brace that they open, and no other. */
function isBalanced(lines: string[], indents: number[], from: number, to: number): boolean {
  let depth = 0;
  for (let row = from; row < to && depth >= 0; row++) {
    if (indents[row] === INSIDE_STRING) continue;
    for (const brace of lines[row]?.match(/[{}]/g) ?? []) if (depth >= 0) depth += brace === "{" ? 1 : -1;
  }
  return depth === 0;
}

/** Each line's indentation, or -1 for a line that says nothing about where a body ends. */
function indentsOf(text: string, lines: string[], language: Language): number[] {
  const indents = lines.map((line) => (line[0] === "#" && language === "python" ? -1 : line.search(/\S/)));
  const pattern = LITERALS[language];
  if (!pattern) return indents;
  let row = 0;
  let rowStart = 0;
  for (const { 0: literal, index } of text.matchAll(pattern)) {
    if (!literal.includes("\n")) continue;
    for (; rowStart < index + literal.length; rowStart += (lines[row++] ?? "").length + 1) {
      if (rowStart > index) indents[row] = INSIDE_STRING;
    }
  }
  return indents;
}
