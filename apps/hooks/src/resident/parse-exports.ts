import type { Environment } from "@cuecard/core";
import { toUtf8 } from "./slots.ts";

// Shells quote the values in three ways: 'text', "text" and $'text'.
const PIECE = String.raw`'[^']*'|"(?:[^"\\]|\\[^])*"|\$'(?:[^'\\]|\\[^])*'|\\[^]|[^\s'"\\]`;
const STATEMENT = new RegExp(String.raw`(?:export|declare -\w+) ([^\s=]+)(=(?:${PIECE})*)?\n`, "y");

const LETTER_ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  E: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** The variables in the output of a shell's `export -p`. Undefined if any of it is in a form that is not known. */
export function parseExports(text: string): Environment | undefined {
  const variables: Record<string, string> = {};
  for (STATEMENT.lastIndex = 0; STATEMENT.lastIndex < text.length; ) {
    const [, name, assignment] = STATEMENT.exec(text) ?? [];
    if (name === undefined) return undefined;
    if (assignment !== undefined)
      variables[name] = toUtf8(assignment.slice(1).replace(new RegExp(PIECE, "g"), unquote));
  }
  return variables;
}

function unquote(piece: string): string {
  if (piece.startsWith("'")) return piece.slice(1, -1);
  if (piece.startsWith('"')) return piece.slice(1, -1).replace(/\\([$`"\\])/g, "$1");
  if (piece.startsWith("$'")) return piece.slice(2, -1).replace(/\\([0-7]{1,3}|.)/gs, decodeEscape);
  return piece.slice(-1);
}

function decodeEscape(_whole: string, code: string): string {
  return /^[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (LETTER_ESCAPES[code] ?? code);
}
