import { isTest } from "../parse/languages.ts";
import { stemOf } from "../paths.ts";
import { type Bag, bagOf, bm25, countIn, rarityOf } from "./bag.ts";
import type { Document } from "./documents.ts";
import type { Commit } from "./history.ts";
import type { Query } from "./query.ts";
import type { Term } from "./terms.ts";

/** One kind of evidence: its weight, and a value from 0 to about 1 for each document. */
export type Signal = [weight: number, values: number[]];

/** How well each file fits the query by its path, its definitions and its text. */
export function matchSignals(query: Query, documents: Document[]): Signal[] {
  const texts = documents.map(({ text }) => text);
  const names = documents.map((document) => document.names);
  const paths = documents.map(({ facts }) => bagOf(stemOf(facts.path)));
  const labelShare = (path: Bag): number =>
    query.label.filter((term) => countIn(path, term)).length / (query.label.length || 1);
  return [
    [2.9, relative(bm25(texts, query.weights, 4, 0.6))],
    // With next to no saturation, this is the share of the query that the file has at all.
    [1.1, bm25(texts, query.weights, 0.01, 0).map((score) => score / query.total)],
    [1.9, relative(bm25(paths, weightsAmong(paths, query), 0.5, 0.5))],
    [2.1, paths.map(labelShare)],
    [0.3, relative(bm25(names, weightsAmong(names, query), 1.2, 0.5))],
    [1.1, definersOf(query, documents)],
    [6, documents.map(({ facts }) => (query.paths.some((path) => `/${facts.path}`.endsWith(`/${path}`)) ? 1 : 0))],
  ];
}

/** Which files were changed by commits that were described as the query is. */
export function historySignals(query: Query, documents: Document[], commits: Commit[]): Signal[] {
  const subjects = commits.map(({ subject }) => subject);
  const weights = weightsAmong(subjects, query);
  const likeness = relative(bm25(subjects, weights, 1.2, 0.5));
  const byLikeCommits = creditFiles(commits, (age) => (likeness[age] ?? 0) ** 3 / (1 + age / 300));

  const churn = creditFiles(commits, () => 1);
  const byWords = new Map<string, number>();
  for (const [term, weight] of weights) {
    for (const [path, count] of creditFiles(commits, (_, { subject }) => Math.min(1, countIn(subject, term)))) {
      // A file that is always changing has met every word.
      const damping = 0.7 + (churn.get(path) ?? 0) / 50;
      byWords.set(path, (byWords.get(path) ?? 0) + (weight * count) / (count + damping));
    }
  }
  return [
    [1.4, relative(documents.map(({ facts }) => byLikeCommits.get(facts.path) ?? 0))],
    [1.2, relative(documents.map(({ facts }) => byWords.get(facts.path) ?? 0))],
  ];
}

/** How likely each file is to be wanted, whatever the words: the product's code, much referred to, lately changed. */
export function priorSignals(query: Query, documents: Document[], commits: Commit[]): Signal[] {
  const recent = creditFiles(commits, (age) => Math.exp(-age / 400));
  const kindOf = ({ standing, facts }: Document): number => {
    if (standing === 1) return 1;
    if (isTest(facts.path)) return query.asksForTests && facts.definitions ? 0.75 : 0.1;
    if (/\.(?:mdx?|rst|txt|adoc)$/i.test(facts.path)) return query.asksForDocs ? 0.6 : 0;
    return 0.25;
  };
  return [
    [5, documents.map(kindOf)],
    [0.5, documents.map(({ facts }) => Math.log1p(recent.get(facts.path) ?? 0))],
    [0.3, documents.map(({ score }) => Math.log1p(score) / 3)],
  ];
}

function relative(scores: number[]): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1;
  return scores.map((score) => score / best);
}

/** The query's terms, weighted by how rare they are among `bags`. */
function weightsAmong(bags: Bag[], query: Query): Map<Term, number> {
  return new Map([...query.weights.keys()].map((term) => [term, rarityOf(bags, term)]));
}

/** A name that many files define counts for less in each. */
function definersOf({ identifiers }: Query, documents: Document[]): number[] {
  const definers = new Map<string, number>();
  const defined = documents.map(({ facts, standing }) => {
    const names = [...identifiers].filter((name) => facts.definitions?.some((definition) => definition.name === name));
    for (const name of names) definers.set(name, (definers.get(name) ?? 0) + standing);
    return names;
  });
  const worthOf = (name: string): number => 1 / Math.sqrt(Math.max(1, definers.get(name) ?? 1));
  return defined.map((names) =>
    Math.min(
      1.5,
      names.reduce((sum, name) => sum + worthOf(name), 0),
    ),
  );
}

/** Shares each commit's worth among the files that it changed. A commit's `age` is its place, newest first. */
function creditFiles(commits: Commit[], worthOf: (age: number, commit: Commit) => number): Map<string, number> {
  const credit = new Map<string, number>();
  commits.forEach((commit, age) => {
    const share = worthOf(age, commit) / Math.sqrt(commit.paths.length);
    if (share > 0) for (const path of commit.paths) credit.set(path, (credit.get(path) ?? 0) + share);
  });
  return credit;
}
