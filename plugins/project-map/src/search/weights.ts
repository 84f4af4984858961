// What each signal adds to a file's score. The weights were fitted to real commits and conversations, so judge a
// change to them with the retrieval benchmark and the conversations benchmark.

/** How well a file fits the query. A file with none of this evidence is not a hit. */
export const EVIDENCE_WEIGHTS = {
  text: 2.4,
  textCoverage: 1,
  path: 1.6,
  pathCoverage: 0.6,
  names: 0.5,
  label: 1.7,
  defines: 1.25,
  named: 6,
  likeCommits: 1.6,
  commitWords: 0.8,
  ownCommitWords: 0.25,
} as const;

/** What makes a file with some evidence more likely still. */
export const PRIOR_WEIGHTS = {
  kind: 5,
  referred: 0.15,
  justChanged: 0.7,
  latelyChanged: 0.25,
  testMatch: 0.25,
} as const;

/** A prompt leads to edits of tests, docs and settings more often than a search for code does. */
export const PROMPT_PRIOR_WEIGHTS: Record<Prior, number> = { ...PRIOR_WEIGHTS, kind: 3 };

/** What reading one of the best files adds. */
export const READING_WEIGHTS = { closeness: 1, verbatim: 1.3, phrases: 0.4, bestDefinition: 0.6 } as const;

export type Evidence = keyof typeof EVIDENCE_WEIGHTS;
export type Prior = keyof typeof PRIOR_WEIGHTS;
export type HistoryEvidence = "likeCommits" | "commitWords" | "ownCommitWords";
