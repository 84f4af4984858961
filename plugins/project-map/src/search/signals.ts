// Each signal is one kind of evidence, as a value from 0 to about 1 for every file. `weights.ts` says what it is worth.

import { nameOf } from "../paths.ts";
import { MAX_COUNT } from "./fields.ts";
import { measureRarity, type Query } from "./query.ts";
import { KINDS, type SearchIndex } from "./search-index.ts";
import { toExactTerm } from "./terms.ts";
import type { MatchEvidence } from "./weights.ts";

export type Signal = Float32Array;

/** A name that more files have than this does not say which one is meant. */
const MAX_NAMESAKES = 200;
/** Bounds the work in a very large project. The rarest terms come first, so what is left out says least. */
const MAX_POSTINGS = 500_000;

/** How well each file fits the query by its path, its definitions and its text. */
export function measureMatch(query: Query, index: SearchIndex): Record<MatchEvidence, Signal> {
  const text = scoreField(query, index, "text", { saturation: 4, lengthEffect: 0.6 });
  const path = scoreField(query, index, "path", { saturation: 0.5, lengthEffect: 0.5 });
  const names = scoreField(query, index, "names", { saturation: 1.2, lengthEffect: 0.5 });
  return {
    text: text.relative,
    textCoverage: text.coverage,
    path: path.relative,
    pathCoverage: path.coverage,
    names: names.relative,
    label: matchLabel(query, index),
    defines: findDefiners(query, index),
    named: findNamed(query, index),
  };
}

/** Divides by the highest value, in place. */
export function makeRelative(values: Signal): Signal {
  let best = 0;
  for (let file = 0; file < values.length; file++) best = Math.max(best, values[file] ?? 0);
  if (best > 0) for (let file = 0; file < values.length; file++) values[file] = (values[file] ?? 0) / best;
  return values;
}

/** Each file's BM25 score in one field against the best file's, and the share of the query that it has there. */
function scoreField(
  query: Query,
  index: SearchIndex,
  field: "text" | "path" | "names",
  { saturation, lengthEffect }: { saturation: number; lengthEffect: number },
): { relative: Signal; coverage: Signal } {
  const lengths = index.readColumn(`${field}Lengths`);
  const average = averageFilled(lengths);
  const scores = new Float32Array(index.fileCount);
  const coverage = new Float32Array(index.fileCount);
  let postingsLeft = MAX_POSTINGS;
  for (const [term, textWeight] of query.weights) {
    if (postingsLeft <= 0) break;
    const postings = index.findPostings(term, field);
    postingsLeft -= postings.length;
    const weight = field === "text" ? textWeight : measureRarity(postings.length, index.fileCount);
    const share = textWeight / query.total;
    for (let position = 0; position < postings.length; position++) {
      const posting = postings[position] ?? 0;
      const file = posting >>> 8;
      const count = posting & MAX_COUNT;
      const damping = saturation * (1 - lengthEffect + (lengthEffect * (lengths[file] ?? 0)) / average);
      scores[file] = (scores[file] ?? 0) + (weight * count) / (count + damping);
      coverage[file] = (coverage[file] ?? 0) + share;
    }
  }
  return { relative: makeRelative(scores), coverage };
}

function averageFilled(lengths: Uint32Array): number {
  let sum = 0;
  let filled = 0;
  for (let file = 0; file < lengths.length; file++) {
    sum += lengths[file] ?? 0;
    if (lengths[file]) filled++;
  }
  return sum / filled || 1;
}

/** The share of the query's label that each file has in its path. */
function matchLabel({ label }: Query, index: SearchIndex): Signal {
  const shares = new Float32Array(index.fileCount);
  for (const term of label) {
    for (const posting of index.findPostings(term, "path")) {
      shares[posting >>> 8] = (shares[posting >>> 8] ?? 0) + 1 / label.length;
    }
  }
  return shares;
}

/** A name that many of the product's files define counts for less in each. */
function findDefiners({ identifiers }: Query, index: SearchIndex): Signal {
  const kinds = index.readColumn("kinds");
  const worths = new Float32Array(index.fileCount);
  for (const name of identifiers) {
    const files = index.findPostings(toExactTerm(name), "definition").map((posting) => posting >>> 8);
    const definers = files.reduce((sum, file) => sum + (kinds[file] === KINDS.product ? 1 : 0.1), 0);
    const worth = 1 / Math.sqrt(Math.max(1, definers));
    for (const file of files) worths[file] = Math.min(1.5, (worths[file] ?? 0) + worth);
  }
  return worths;
}

/** The files that the query gives by name, by the end of their path, or by an absolute path. */
function findNamed({ paths }: Query, index: SearchIndex): Signal {
  const named = new Float32Array(index.fileCount);
  for (const given of paths) {
    const spelled = `/${given.toLowerCase()}`;
    const namesakes = index.findPostings(toExactTerm(nameOf(spelled)), "fileName");
    for (const posting of namesakes.subarray(0, MAX_NAMESAKES)) {
      const path = `/${index.readPath(posting >>> 8).toLowerCase()}`;
      const isAbsolute = /^(?:\/|~|[A-Za-z]\/)/.test(given);
      if (path.endsWith(spelled) || (isAbsolute && spelled.endsWith(path))) named[posting >>> 8] = 1;
    }
  }
  return named;
}
