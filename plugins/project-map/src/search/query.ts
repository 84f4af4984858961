import { isDistinctive } from "../names.ts";
import { type Bag, rarityOf } from "./bag.ts";
import { identifiersIn, type Term, termOf, termsIn } from "./terms.ts";

const MAX_TERMS = 100;
// Words that say that something is to be done, and not to what.
const FILLER = new Set(
  termsIn(
    "a an the of to in on for and or is are be it its as at by with from when if not no this that do does don should " +
      "fix add use make feat chore refactor perf update remove improve support allow avoid instead now also more some " +
      "only where how what which why we our can into",
  ),
);

export interface Query {
  /** Every term, weighted by how rare it is in the project's files. */
  weights: Map<Term, number>;
  /** The sum of the weights. */
  total: number;
  /** The words that are spelled as code. */
  identifiers: Set<string>;
  /** The terms of a leading label, as in `fix(css):` or `net/http:`. */
  label: Term[];
  /** The words that may be a file's name or path. */
  paths: string[];
  asksForTests: boolean;
  asksForDocs: boolean;
}

export function parseQuery(given: string, texts: Bag[]): Query {
  const text = given.normalize("NFC").replace(/\(?#\d+\)?/g, " ");
  const words = identifiersIn(text);
  // `source map` also finds `sourceMap`.
  const joined = words.slice(1).map((word, index) => termOf(`${words[index]}${word}`.replaceAll("_", "")));
  const plain = termsIn(text);
  const telling = plain.filter((term) => !FILLER.has(term));
  const terms = [...new Set([...(telling.length > 0 ? telling : plain), ...joined])].slice(0, MAX_TERMS);
  const weights = new Map(terms.map((term): [Term, number] => [term, rarityOf(texts, term)]));
  for (const term of joined) if (weights.get(term) === 0 && !plain.includes(term)) weights.delete(term);

  const marked = (text.match(/`[^`]*`|\w+(?=\(\))|(?<=::|#)\w+/g) ?? []).flatMap(identifiersIn);
  const label = /^\[([^\]]+)\]|^\w+\(([^)]+)\)|^(\S+):\s/.exec(text)?.slice(1).join(" ") ?? "";
  return {
    weights,
    total: [...weights.values()].reduce((sum, weight) => sum + weight, 0) || 1,
    identifiers: new Set([...marked, ...words.filter(isDistinctive)]),
    label: termsIn(label).filter((term) => !FILLER.has(term)),
    paths: text
      .split(/[\s`'"(),:;]+/)
      .map((word) => word.replaceAll("\\", "/").replace(/^\.\/|\.$/g, ""))
      .filter((word) => /.\.\w/.test(word)),
    asksForTests: /\b(?:tests?|specs?)\b/i.test(text),
    asksForDocs: /\b(?:docs?|documentation|guide|readme|changelog)\b/i.test(text),
  };
}

/** The share of the query's weight that `terms` cover. */
export function coverage(query: Query, terms: Iterable<Term>): number {
  let covered = 0;
  for (const term of new Set(terms)) covered += query.weights.get(term) ?? 0;
  return covered / query.total;
}
