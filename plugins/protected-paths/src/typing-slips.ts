import { existsSync } from "node:fs";
import { join } from "node:path";

const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;
const QUOTES_AT_ENDS = /^(!?)["'`“”„‘’«»]+|["'`“”„‘’«»]+$/g;

/** A comma or its kin outside braces and brackets, or the dash of an item that YAML has folded into the one above. */
const SEPARATOR = /\s*[,;|，、；](?![^{[(]*[}\])])\s*|\s+-\s+|\s+-(?=["'!.*/]|\S*[*/])/;

/** A word that is a pattern in itself, and not part of a name with spaces. */
const WHOLE_PATTERN = /^["'“‘]?(!|\.\w|\*\.|\*\*\/)|\/\*{0,2}["'”’]?$/;

/**
 * The patterns that a config item was meant as. Quotes and invisible characters that came with a paste are taken off,
 * and an item that holds several patterns is split. A name that exists as it is written is no slip.
 */
export function readAsMeant(pattern: string, root: string): string[] {
  if (/^[\w!./*-]*$/.test(pattern)) return [tidyPath(pattern)];
  const [fixedStart = ""] = pattern.replace(/^!/, "").split(/\/[^/]*[*?]/, 1);
  const isOdd = (text: string): boolean => /[^\w!./*-]/.test(text);
  if (!isOdd(pattern.slice(fixedStart.length + 1)) && existsSync(join(root, fixedStart))) return [pattern];

  const parts = pattern.replace(INVISIBLE, "").split(SEPARATOR).flatMap(splitAtSpaces);
  const meant = parts.map((part) => tidyPath(part.replace(QUOTES_AT_ENDS, "$1").trim())).filter(Boolean);
  if (meant.length === 1 && meant[0] === pattern) return meant;
  // The item itself stays, since a file may yet get such a name. An exception is not widened on a guess.
  return pattern.startsWith("!") && meant.length > 1 ? [pattern] : [pattern, ...meant];
}

function splitAtSpaces(text: string): string[] {
  const words = text.split(/(?<!\\)\s+/);
  const isList = words.filter((word) => WHOLE_PATTERN.test(word)).length >= Math.min(words.length, 2);
  return isList ? words : [text];
}

/** git would match nothing with `a//b` or `a/./b`. */
function tidyPath(pattern: string): string {
  return pattern.replace(/\/(\.?\/)+/g, "/");
}
