import { stemmer } from "stemmer";
import { hashName } from "../names.ts";

const IDENTIFIER = /[A-Za-z0-9_\u00c0-\u1fff]{2,80}|[\u3040-\ud7ff]+/g;
const HUMP = /[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z\u00c0-\u1fff]+|\d+/g;
/** The caches outlive an event in a long-lived process, so they are emptied at this size. */
const MAX_CACHED = 100_000;

/** A word's stem as a 27-bit hash, which leaves three bits of a small integer for the field that it is found in. */
export type Term = number;

const termsByIdentifier = new Map<string, Term[]>();
const termsByWord = new Map<string, Term>();

function remember<Value>(cache: Map<string, Value>, key: string, value: Value): Value {
  if (cache.size >= MAX_CACHED) cache.clear();
  // V8 keeps a whole file alive for each slice of it. A copy lets the text go.
  cache.set(` ${key}`.slice(1), value);
  return value;
}

/** The term for a name that must match exactly, such as a definition's or a file's. */
export function toExactTerm(name: string): Term {
  return hashName(name) >>> 3;
}

export function toTerm(word: string): Term {
  return termsByWord.get(word) ?? remember(termsByWord, word, toExactTerm(stemmer(word)));
}

export function findIdentifiers(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** An identifier's words and, last, where there are several, all of them joined: `retry`, `limit`, `retrylimit`. */
export function splitIdentifier(identifier: string): Term[] {
  const known = termsByIdentifier.get(identifier);
  if (known) return known;
  const words = identifier >= "\u3040" ? pairCharacters(identifier) : (identifier.match(HUMP) ?? []);
  const terms = words.map(toTerm);
  if (words.length > 1) terms.push(toExactTerm(stemmer(words.join(""))));
  return remember(termsByIdentifier, identifier, terms);
}

/** Chinese and Japanese put no spaces between words. */
function pairCharacters(run: string): string[] {
  return Array.from({ length: Math.max(1, run.length - 1) }, (_, index) => run.slice(index, index + 2));
}

export function findTerms(text: string): Term[] {
  return findIdentifiers(text).flatMap(splitIdentifier);
}

/** How often each identifier occurs in a text. */
export function countIdentifiers(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const identifier of findIdentifiers(text)) counts.set(identifier, (counts.get(identifier) ?? 0) + 1);
  return counts;
}
