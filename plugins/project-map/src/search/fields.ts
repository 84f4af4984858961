import type { FileFacts } from "../parse/facts.ts";
import { nameOf, stemOf } from "../paths.ts";
import { findTerms, splitIdentifier, type Term, toExactTerm } from "./terms.ts";

/** The parts of a file in which a term is counted. The last two hold exact names and not words. */
export const FIELDS = { text: 0, path: 1, names: 2, definition: 3, fileName: 4 } as const;
export type Field = keyof typeof FIELDS;

export const FIELD_SLOTS = 8;
export const MAX_COUNT = 255;

/** What the index lists files under. */
export function toKey(term: Term, field: Field): number {
  return term * FIELD_SLOTS + FIELDS[field];
}

/** A file's keys, each followed by its count. `identifiers` are those of its text. */
export function collectKeys(facts: FileFacts, identifiers: Map<string, number>): Uint32Array {
  const { path, purpose = "", definitions = [] } = facts;
  const counts = new Map<number, number>();
  const add = (field: Field, terms: Term[], count = 1): void => {
    for (const term of terms) {
      const key = toKey(term, field);
      counts.set(key, (counts.get(key) ?? 0) + count);
    }
  };
  const names = definitions.map(({ name }) => name);
  for (const [identifier, count] of identifiers) add("text", splitIdentifier(identifier), count);
  add("path", findTerms(stemOf(path)));
  add("names", findTerms(`${purpose} ${names.join(" ")}`));
  add("definition", names.map(toExactTerm));
  add("fileName", [toExactTerm(nameOf(path).toLowerCase())]);

  const keys = new Uint32Array(counts.size * 2);
  let position = 0;
  for (const [key, count] of counts) {
    keys[position++] = key;
    keys[position++] = count;
  }
  return keys;
}
