export type HistoryEvidence = "likeCommits" | "commitWords" | "ownCommitWords";
export type MatchEvidence = "text" | "textCoverage" | "path" | "pathCoverage" | "names" | "label" | "defines" | "named";
export type Prior = "kind" | "referred" | "justChanged" | "latelyChanged" | "testMatch";

/** What each signal adds to a file's score. */
export interface Weights {
  /** How well a file fits the query. A file with none of this evidence is not a hit. */
  evidence: Record<MatchEvidence | HistoryEvidence, number>;
  /** What makes a file with some evidence more likely still. */
  priors: Record<Prior, number>;
  /** What reading one of the best files adds. */
  reading: Record<"closeness" | "verbatim" | "phrases" | "bestDefinition", number>;
}

/** For a short description of a task. They were fitted to real commits, so judge a change with the retrieval benchmark. */
export const QUERY_WEIGHTS: Weights = {
  evidence: {
    text: 2.9,
    textCoverage: 1.1,
    path: 1.9,
    pathCoverage: 0,
    names: 0.3,
    label: 2.1,
    defines: 1.1,
    named: 6,
    likeCommits: 1.4,
    commitWords: 1.2,
    ownCommitWords: 0,
  },
  priors: { kind: 5, referred: 0.3, justChanged: 0, latelyChanged: 0.5, testMatch: 0 },
  reading: { closeness: 1.85, verbatim: 1.2, phrases: 0, bestDefinition: 0 },
};

/**
 * For a prompt, which is wordier, often follows on from the latest commits, and leads to edits of tests and docs too.
 * Judge a change with the conversations benchmark.
 */
export const PROMPT_WEIGHTS: Weights = {
  evidence: {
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
  },
  priors: { kind: 3, referred: 0.15, justChanged: 0.7, latelyChanged: 0.25, testMatch: 0.25 },
  reading: { closeness: 1, verbatim: 1.3, phrases: 0.4, bestDefinition: 0.6 },
};
