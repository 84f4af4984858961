import { readFileTerms } from "../search/file-terms.ts";
import type { Evidence } from "./evidence.ts";
import { addScore, addToGroup, type Scorer, type Scores } from "./scores.ts";

/** Scores a file by the words that its text shares with each spec's, as a share of the best spec's score. */
export function createWordScorer(root: string, { digests }: Evidence): Scorer {
  const specs = Object.entries(digests).filter(([, { terms }]) => terms.length > 0);
  const holders = new Map<string, { spec: string; weight: number }[]>();
  for (const [spec, { terms }] of specs) {
    const length = Math.hypot(...terms.map(([, count]) => Math.sqrt(count)));
    for (const [term, count] of terms) addToGroup(holders, term, { spec, weight: Math.sqrt(count) / length });
  }

  return (file) => {
    const scores: Scores = new Map();
    for (const [term, count] of readFileTerms(root, file)) {
      const holding = holders.get(term) ?? [];
      const rarity = Math.log((specs.length + 1) / (holding.length + 0.5));
      // In a large tree, a word that half the specs have would take most of the time and decide nothing.
      if (holding.length > 200) continue;
      for (const { spec, weight } of holding) addScore(scores, spec, weight * Math.sqrt(count) * rarity ** 2);
    }
    const best = Math.max(...scores.values());
    return new Map([...scores].map(([spec, score]) => [spec, score / best]));
  };
}
