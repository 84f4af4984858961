import { oneLine } from "@cuecard/core";
import type { Definition } from "../parse/facts.ts";
import { measureCoverage, type Query } from "./query.ts";
import { findIdentifiers, findTerms, splitIdentifier, type Term } from "./terms.ts";
import type { Weights } from "./weights.ts";

const WINDOW_LINES = 8;
/** Of a longer definition, only so many lines count as standing together. */
const DEFINITION_LINES = 80;
const MAX_SYMBOLS = 3;
const MAX_LINES = 3;
const MAX_LINE_LENGTH = 140;

/** Where in one file a query matches. */
export interface Passages {
  /** What reading the file adds to its score. */
  score: number;
  /** Best first, as are the `lines`. */
  symbols: { name: string; signature: string; line: number }[];
  lines: { line: number; text: string }[];
  /** The query's terms in the few lines that have most of it. */
  closeTerms: Term[];
}

interface MatchedLine {
  line: number;
  terms: Term[];
}

export function findPassages(
  query: Query,
  text: string,
  definitions: Definition[],
  weights: Weights["reading"],
): Passages {
  const rows = text.split("\n");
  const matched = matchLines(query, rows);
  const candidates = matched.map(({ line, terms }, place) => {
    const nearby = gatherTerms(matched, place, line + WINDOW_LINES - 1);
    const closeness = measureCoverage(query, nearby);
    return { line, nearby, closeness, worth: measureCoverage(query, terms) + closeness / 4 };
  });
  const [closest] = candidates.toSorted((left, right) => right.closeness - left.closeness);
  const best = candidates.toSorted((left, right) => right.worth - left.worth).slice(0, MAX_LINES);
  const holders = best.map(({ line }) => definitions.findLast((each) => each.line <= line && line <= each.endLine));
  const symbols = chooseSymbols(query, definitions, holders);
  const lines = best
    .filter(({ line }) => !symbols.some((symbol) => symbol.line === line))
    .map(({ line }) => ({ line, text: oneLine(rows[line - 1] ?? "", MAX_LINE_LENGTH) }));

  const verbatim = [...query.identifiers].filter((name) => text.includes(name));
  const bestDefinition = Math.max(
    0,
    ...holders.map((holder) => (holder ? coverDefinition(query, matched, holder) : 0)),
  );
  const score =
    weights.closeness * (closest?.closeness ?? 0) +
    weights.verbatim * (verbatim.length / (query.identifiers.size || 1)) +
    weights.phrases * measurePhrases(query, matched) +
    weights.bestDefinition * bestDefinition;
  return { score, symbols, lines, closeTerms: closest?.nearby ?? [] };
}

/** The lines that have any of the query's terms. */
function matchLines(query: Query, rows: string[]): MatchedLine[] {
  const matched: MatchedLine[] = [];
  for (let row = 0; row < rows.length; row++) {
    const terms: Term[] = [];
    for (const identifier of findIdentifiers(rows[row] ?? "")) {
      for (const term of splitIdentifier(identifier)) if (query.weights.has(term)) terms.push(term);
    }
    if (terms.length > 0) matched.push({ line: row + 1, terms });
  }
  return matched;
}

/** The terms of the matched lines from the place `first` up to the line `lastLine`. */
function gatherTerms(matched: MatchedLine[], first: number, lastLine: number): Term[] {
  const terms: Term[] = [];
  for (let place = first; (matched[place]?.line ?? Number.POSITIVE_INFINITY) <= lastLine; place++) {
    for (const term of matched[place]?.terms ?? []) terms.push(term);
  }
  return terms;
}

function coverDefinition(query: Query, matched: MatchedLine[], { line, endLine }: Definition): number {
  const first = matched.findIndex((each) => each.line >= line);
  return measureCoverage(query, gatherTerms(matched, first, Math.min(endLine, line + DEFINITION_LINES)));
}

/** A definition matches by its name, or by being among the `holders` of the best lines. */
function chooseSymbols(
  query: Query,
  definitions: Definition[],
  holders: (Definition | undefined)[],
): Passages["symbols"] {
  const weigh = (definition: Definition): number => {
    const named = measureCoverage(query, findTerms(definition.name)) + (query.identifiers.has(definition.name) ? 1 : 0);
    const place = holders.indexOf(definition);
    return named + (place < 0 ? 0 : 0.5 - place / 20);
  };
  return definitions
    .map((definition) => ({ definition, worth: weigh(definition) }))
    .filter(({ worth }) => worth > 0)
    .sort((left, right) => right.worth - left.worth)
    .slice(0, MAX_SYMBOLS)
    .map(({ definition: { name, signature, line } }) => ({ name, signature, line }));
}

/** The share of the query's neighbouring terms that follow each other in some line too. */
function measurePhrases(query: Query, matched: MatchedLine[]): number {
  const wanted = new Set(listPhrases(query.sequence.filter((term) => query.weights.has(term))));
  const found = new Set(matched.flatMap(({ terms }) => listPhrases(terms).filter((phrase) => wanted.has(phrase))));
  return found.size / (wanted.size || 1);
}

function listPhrases(terms: Term[]): string[] {
  return terms.slice(1).map((term, before) => `${terms[before]} ${term}`);
}
