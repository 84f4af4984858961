import type { Document } from "./document.ts";
import { translate } from "./glossary.ts";
import { createTermReader, withoutFiller } from "./terms.ts";

// Chosen on the tuning questions of the spec-find benchmark.
const FIELD_WEIGHTS = [6, 4, 1];
const K1 = 3.5;
const B = 0.75;
const PASSAGE_TERMS = 20;
const PASSAGE_WEIGHT = 0.5;
const TRANSLATED_WEIGHT = 0.6;

/** Where a question's terms occur in one part of a spec. */
interface Hits {
  length: number;
  /** The position of each occurrence, and the term. */
  found: [position: number, term: string][];
}

/**
 * The documents that hold a word of the question, best first. The score is BM25F over name, summary and body, plus
 * the worth of the best passage: a question is usually answered in one place, which a long spec would dilute.
 */
export function rank(question: string, documents: Document[]): Document[] {
  const readTerms = createTermReader();
  const core = withoutFiller(question);
  const asked = readTerms(core).length > 0 ? core : question;
  const worth = new Map<string, number>();
  for (const term of readTerms(translate(asked, readTerms))) worth.set(term, TRANSLATED_WEIGHT);
  for (const term of readTerms(asked)) worth.set(term, 1);

  const hitsIn = (text: string): Hits => {
    const terms = readTerms(text);
    const found: Hits["found"] = [];
    for (let at = 0; at < terms.length; at++) if (worth.has(terms[at] as string)) found.push([at, terms[at] as string]);
    return { length: terms.length, found };
  };
  const parts = documents.map(({ name, summary, body }) => [hitsIn(name), hitsIn(summary), hitsIn(body)] as const);
  const means = [0, 1, 2].map((field) => sum(parts.map((hits) => hits[field]?.length ?? 0)) / parts.length || 1);
  const frequencies = parts.map((hits) => weightedFrequencies(hits, means));
  for (const [term, weight] of worth) {
    const holders = frequencies.filter((frequency) => frequency.has(term)).length;
    worth.set(term, weight * Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5)));
  }

  const scored = documents.map((document, position) => {
    const perTerm = [...(frequencies[position] ?? [])].map(
      ([term, frequency]) => ((worth.get(term) ?? 0) * frequency * (K1 + 1)) / (frequency + K1),
    );
    return { document, score: sum(perTerm) + PASSAGE_WEIGHT * bestPassage(parts[position]?.[2].found ?? [], worth) };
  });
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ document }) => document);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function weightedFrequencies(fields: readonly Hits[], meanLengths: number[]): Map<string, number> {
  const frequencies = new Map<string, number>();
  for (const [field, { length, found }] of fields.entries()) {
    const each = (FIELD_WEIGHTS[field] ?? 1) / (1 - B + (B * length) / (meanLengths[field] ?? 1));
    for (const [, term] of found) frequencies.set(term, (frequencies.get(term) ?? 0) + each);
  }
  return frequencies;
}

/** The most that the distinct terms in any one stretch of text are worth. */
function bestPassage(found: Hits["found"], worth: Map<string, number>): number {
  const lastSeen = new Map<string, number>();
  let best = 0;
  for (const [position, term] of found) {
    lastSeen.set(term, position);
    let total = 0;
    for (const [other, at] of lastSeen) if (position - at < PASSAGE_TERMS) total += worth.get(other) ?? 0;
    best = Math.max(best, total);
  }
  return best;
}
