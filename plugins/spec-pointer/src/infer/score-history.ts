import type { Evidence } from "./evidence.ts";
import { isSourceFile } from "./file-names.ts";
import type { Commit } from "./history.ts";
import { addScore, addToGroup, type Scorer, type Scores } from "./scores.ts";

// The commit that adds a file usually belongs to its spec. One later change together may be chance, and two are not.
const ADDED = { score: 1.1, usualFiles: 60 };
const MODIFIED = { score: 0.4, usualFiles: 3 };
const MAX_SCORE = 1.2;

/** Scores a file by the commits that changed it together with a spec. Large commits count for less. */
export function createHistoryScorer(commits: Commit[], { specsByKey }: Evidence): Scorer {
  const changes = new Map<string, { specs: string[]; score: number }[]>();
  for (const { keys, added, modified } of commits) {
    const specs = [...new Set(keys.flatMap((key) => specsByKey[key] ?? []))];
    const weigh = ({ score, usualFiles }: typeof ADDED): number => {
      const focus = Math.min(1, Math.sqrt(usualFiles / (added.length + modified.length)));
      return (score * focus) / Math.max(1, specs.length);
    };
    for (const file of added) addToGroup(changes, file, { specs, score: weigh(ADDED) });
    for (const file of modified) addToGroup(changes, file, { specs, score: weigh(MODIFIED) });
  }

  return (file) => {
    const sums: Scores = new Map();
    if (!isSourceFile(file)) return sums;
    for (const { specs, score } of changes.get(file) ?? []) for (const spec of specs) addScore(sums, spec, score);
    return new Map([...sums].map(([spec, sum]) => [spec, Math.min(sum, MAX_SCORE)]));
  };
}
