import { oneLine } from "@cuecard/core";
import type { Definition } from "../parse/facts.ts";
import { coverage, type Query } from "./query.ts";
import { termsIn } from "./terms.ts";

const WINDOW_LINES = 8;
const MAX_SYMBOLS = 3;
const MAX_LINES = 3;
const MAX_LINE_LENGTH = 140;

/** Where in one file a query matches. */
export interface Passages {
  /** What reading the file adds to its score. */
  score: number;
  symbols: { name: string; signature: string; line: number }[];
  lines: { line: number; text: string }[];
}

export function findPassages(query: Query, text: string, definitions: Definition[]): Passages {
  const rows = text.split("\n");
  const matched = rows.map((row) => termsIn(row).filter((term) => query.weights.has(term)));
  const candidates = matched.flatMap((terms, row) => {
    if (terms.length === 0) return [];
    const window = coverage(query, matched.slice(row, row + WINDOW_LINES).flat());
    return { line: row + 1, window, worth: coverage(query, terms) + window / 4 };
  });
  const best = candidates.toSorted((left, right) => right.worth - left.worth).slice(0, MAX_LINES);

  // A definition matches by its name, or by holding one of the best lines.
  const holders = best.map(({ line }) => definitions.findLast((each) => each.line <= line && line <= each.endLine));
  const symbols = definitions
    .map((definition) => {
      const named = coverage(query, termsIn(definition.name)) + (query.identifiers.has(definition.name) ? 1 : 0);
      return { definition, worth: named + (holders.includes(definition) ? 0.5 : 0) };
    })
    .filter(({ worth }) => worth > 0)
    .sort((left, right) => right.worth - left.worth)
    .slice(0, MAX_SYMBOLS)
    .map(({ definition: { name, signature, line } }) => ({ name, signature, line }));

  const closeness = candidates.reduce((most, { window }) => Math.max(most, window), 0);
  const verbatim = [...query.identifiers].filter((name) => text.includes(name)).length / (query.identifiers.size || 1);
  return {
    score: 1.85 * closeness + 1.2 * verbatim,
    symbols,
    lines: best
      .filter(({ line }) => !symbols.some((symbol) => symbol.line === line))
      .map(({ line }) => ({ line, text: oneLine(rows[line - 1] ?? "", MAX_LINE_LENGTH) })),
  };
}
