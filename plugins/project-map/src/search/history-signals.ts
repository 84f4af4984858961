import { measureRarity, type Query } from "./query.ts";
import type { Commit, SearchIndex } from "./search-index.ts";
import { makeRelative, type Signal } from "./signals.ts";
import type { Term } from "./terms.ts";
import type { HistoryEvidence } from "./weights.ts";

/** Which files were changed by commits that were described as the query is. */
export function measureHistory(query: Query, index: SearchIndex): Record<HistoryEvidence, Signal> {
  const commits = index.readCommits();
  const agesByTerm = new Map<Term, number[]>([...query.weights.keys()].map((term) => [term, []]));
  for (const [age, { terms }] of commits.entries()) {
    for (let position = 0; position < terms.length; position++) agesByTerm.get(terms[position] ?? 0)?.push(age);
  }

  const averageLength = index.readColumn("commitTerms").length / commits.length;
  const churn = creditFiles(index, () => 1);
  const likeness = new Float32Array(commits.length);
  const byWords = new Float32Array(index.fileCount);
  const byOwnWords = new Float32Array(index.fileCount);
  for (const ages of agesByTerm.values()) {
    const weight = measureRarity(ages.length, commits.length);
    const counts = new Map<number, number>();
    for (const age of ages) {
      const { terms, files } = commits[age] as Commit;
      likeness[age] = (likeness[age] ?? 0) + weight / (1.6 + (0.6 * terms.length) / averageLength);
      for (const file of files) counts.set(file, (counts.get(file) ?? 0) + 1 / Math.sqrt(files.length));
    }
    for (const [file, count] of counts) {
      // A file that is always changing has met every word.
      const damping = 0.7 + (churn[file] ?? 0) / 50;
      byWords[file] = (byWords[file] ?? 0) + (weight * count) / (count + damping);
      byOwnWords[file] = (byOwnWords[file] ?? 0) + (weight * count) / (ages.length + 2);
    }
  }
  makeRelative(likeness);
  return {
    likeCommits: makeRelative(creditFiles(index, (age) => (likeness[age] ?? 0) ** 3 / (1 + age / 300))),
    commitWords: makeRelative(byWords),
    ownCommitWords: makeRelative(byOwnWords),
  };
}

/** Shares each commit's worth among the files that it changed. A commit's `age` is its place, newest first. */
export function creditFiles(index: SearchIndex, findWorth: (age: number) => number): Signal {
  const credit = new Float32Array(index.fileCount);
  index.readCommits().forEach(({ files }, age) => {
    const share = findWorth(age) / Math.sqrt(files.length);
    for (let position = 0; share > 0 && position < files.length; position++) {
      const file = files[position] ?? 0;
      credit[file] = (credit[file] ?? 0) + share;
    }
  });
  return credit;
}
