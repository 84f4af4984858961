import { isDistinctive } from "../names.ts";
import type { SearchIndex } from "./search-index.ts";
import { findIdentifiers, findTerms, splitIdentifier, type Term, toTerm } from "./terms.ts";
import { FILLER } from "./word-lists.ts";

// These bound the work of one search, however long its query is.
const MAX_TERMS_LOOKED_UP = 400;
const MAX_TERMS = 60;
const MAX_NAMES = 40;

export interface Query {
  /** The most telling terms, weighted by how rare they are in the project's files. */
  weights: Map<Term, number>;
  /** The sum of the weights. */
  total: number;
  /** Every term, in the order of the text. */
  sequence: Term[];
  /** The words that are spelled as code. */
  identifiers: Set<string>;
  /** The terms of a leading label, as in `fix(css):` or `net/http:`. */
  label: Term[];
  /** The words that may be a file's name or path. */
  paths: string[];
  asksForTests: boolean;
  asksForDocs: boolean;
}

export function parseQuery(given: string, index: SearchIndex): Query {
  const text = given.normalize("NFC").replace(/\(?#\d+\)?/g, " ");
  const words = findIdentifiers(text);
  const sequence = words.flatMap(splitIdentifier);
  const weights = weighTerms(words, sequence, index);
  const marked = (text.match(/`[^`\n]{1,200}`|\b\w+(?=\(\))|(?<=::|#)\w+/g) ?? []).flatMap(findIdentifiers);
  const label = /^\[([^\]]+)\]|^\w+\(([^)]+)\)|^(\S+):\s/.exec(text)?.slice(1).join(" ") ?? "";
  const paths = text
    .split(/[\s`'"(),:;]+/)
    .map((word) => word.replaceAll("\\", "/").replace(/^@|^\.\/|[.?!]$/g, ""))
    .filter((word) => /.\.\w/.test(word));
  return {
    weights,
    total: [...weights.values()].reduce((sum, weight) => sum + weight, 0) || 1,
    sequence,
    identifiers: new Set([...new Set([...marked, ...words.filter(isDistinctive)])].slice(0, MAX_NAMES)),
    label: findTerms(label.slice(0, 100)).filter((term) => !FILLER.has(term)),
    paths: [...new Set(paths)].slice(0, MAX_NAMES),
    asksForTests: /\b(?:tests?|specs?)\b/i.test(text),
    asksForDocs: /\b(?:docs?|documentation|guide|readme|changelog)\b/i.test(text),
  };
}

function weighTerms(words: string[], sequence: Term[], index: SearchIndex): Map<Term, number> {
  const telling = sequence.filter((term) => !FILLER.has(term));
  // `source map` also finds `sourceMap`.
  const joined = words
    .slice(1, MAX_TERMS_LOOKED_UP / 2)
    .map((word, before) => toTerm(`${words[before]}${word}`.replaceAll("_", "")));
  const counts = new Map<Term, number>();
  for (const term of telling.length > 0 ? telling : sequence) counts.set(term, (counts.get(term) ?? 0) + 1);
  const frequent = [...counts].sort(([, left], [, right]) => right - left).slice(0, MAX_TERMS_LOOKED_UP);

  const weights = new Map<Term, number>();
  for (const [term, count] of frequent) {
    weights.set(term, measureRarity(index.countFiles(term, "text"), index.fileCount) * (1 + Math.log(count) / 2));
  }
  for (const term of joined) {
    const holders = weights.has(term) ? 0 : index.countFiles(term, "text");
    if (holders > 0) weights.set(term, measureRarity(holders, index.fileCount));
  }
  return new Map([...weights].sort(([, left], [, right]) => right - left).slice(0, MAX_TERMS));
}

/** How telling a term is: its inverse document frequency, or 0 where nothing has it. */
export function measureRarity(holders: number, among: number): number {
  return holders === 0 ? 0 : Math.log(1 + (among - holders + 0.5) / (holders + 0.5));
}

/** The share of the query's weight that `terms` cover. */
export function measureCoverage(query: Query, terms: Iterable<Term>): number {
  let covered = 0;
  for (const term of new Set(terms)) covered += query.weights.get(term) ?? 0;
  return covered / query.total;
}
