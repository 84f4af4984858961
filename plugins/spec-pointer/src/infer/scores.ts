/** How strongly one kind of evidence ties a file to each spec, by the path of the spec's main file. */
export type Scores = Map<string, number>;

/** Gives the scores of one file. Making a scorer builds its look-up tables, so that each file is quick. */
export type Scorer = (file: string) => Scores;

export function addScore(scores: Scores, spec: string, score: number): void {
  scores.set(spec, (scores.get(spec) ?? 0) + score);
}

export function addToGroup<Item>(groups: Map<string, Item[]>, key: string, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** The best of some scores, and a little for the rest, so that many weak signs never outweigh a strong one. */
export function combineScores(scores: number[]): number {
  const best = Math.max(0, ...scores);
  const total = scores.reduce((sum, score) => sum + score, 0);
  return best === 0 ? 0 : best * (1 + Math.log(total / best) / 2);
}
