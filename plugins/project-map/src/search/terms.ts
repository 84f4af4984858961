import { hashName } from "../names.ts";

const IDENTIFIER = /[A-Za-z0-9_\u00c0-\u1fff]{2,80}|[\u3040-\ud7ff]+/g;
const HUMP = /[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z\u00c0-\u1fff]+|\d+/g;
const ENDINGS = /(?:iz|is)?ations?$|(?<=[st])ions?$|ings?$|ed$|ers?$|(?<=t)ors?$|ly$|(?<!s)s$/;
const MAX_REMEMBERED = 200_000;

/** A term is a 24-bit hash, which leaves a byte for its count. */
export type Term = number;

const remembered = new Map<string, Term[]>();

/** Cuts endings roughly. It need not give a word, only the same for `parse`, `parser` and `parsing`. */
function stem(word: string): string {
  const singular = word.replace(/(?<=..)ie[sd]$/, "y").replace(/(?<=.{3})ates?d?$|(?<=.{3})at(?:ing|ors?)$/, "ation");
  const cut = singular.replace(ENDINGS, "");
  return (cut.length >= 3 ? cut : singular).replace(/(?<=...)e$/, "").replace(/(?<=..)(.)\1$/, "$1");
}

export function termOf(word: string): Term {
  return hashName(stem(word.toLowerCase())) >>> 6;
}

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** An identifier's words and, last, where there are several, all of them joined: `retry`, `limit`, `retrylimit`. */
export function termsOfIdentifier(identifier: string): Term[] {
  const known = remembered.get(identifier);
  if (known) return known;
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  const words = identifier >= "\u3040" ? pairsOfCharacters(identifier) : (identifier.match(HUMP) ?? []);
  const terms = (words.length > 1 ? [...words, words.join("")] : words).map(termOf);
  remembered.set(identifier, terms);
  return terms;
}

/** Chinese and Japanese put no spaces between words. */
function pairsOfCharacters(run: string): string[] {
  return Array.from({ length: Math.max(1, run.length - 1) }, (_, index) => run.slice(index, index + 2));
}

export function termsIn(text: string): Term[] {
  return identifiersIn(text).flatMap(termsOfIdentifier);
}
