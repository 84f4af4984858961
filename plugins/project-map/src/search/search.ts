import { hashText } from "@cuecard/core";
import { inspect, readIfPossible } from "../disk.ts";
import type { Definition } from "../parse/facts.ts";
import { measureHistory } from "./history-signals.ts";
import { findPassages, type Passages } from "./passages.ts";
import { measurePriors } from "./priors.ts";
import type { Query } from "./query.ts";
import type { SearchIndex } from "./search-index.ts";
import { measureMatch, type Signal } from "./signals.ts";
import type { Weights } from "./weights.ts";

/** How much of the best files is read, to see how close together the words stand. */
export interface Effort {
  files: number;
  /** Once this much has been read, the remaining files go by their definitions alone. */
  characters: number;
  charactersPerFile: number;
}

export interface Hit extends Passages {
  path: string;
  definitions: Definition[];
  /** Whether the query gives the file's name or path. */
  isNamed: boolean;
  /** Whether the file was read, and has changed since it was mapped. */
  isStale: boolean;
}

/** The files to look at for a query, best first. The score is a weighted sum of signals. */
export function search(root: string, index: SearchIndex, query: Query, effort: Effort, weights: Weights): Hit[] {
  const evidence = { ...measureMatch(query, index), ...measureHistory(query, index) };
  const scores = new Float32Array(index.fileCount);
  addWeighted(scores, evidence, weights.evidence, false);
  addWeighted(scores, measurePriors(query, index, evidence.text), weights.priors, true);

  const hits: Hit[] = [];
  let charactersLeft = effort.characters;
  for (const file of findBest(scores, effort.files)) {
    const path = index.readPath(file);
    const stats = inspect(`${root}/${path}`);
    if (!stats) continue;
    // A link is never read, since it could lead to any file.
    const whole = charactersLeft > 0 && stats.isFile() ? readIfPossible(`${root}/${path}`) : undefined;
    const text = whole?.slice(0, effort.charactersPerFile) ?? "";
    charactersLeft -= text.length;
    const definitions = index.readDefinitions(file);
    const passages = findPassages(query, text, definitions, weights.reading);
    hits.push({
      ...passages,
      path,
      score: Math.round(((scores[file] ?? 0) + passages.score) * 1000) / 1000,
      definitions,
      isNamed: evidence.named[file] === 1,
      isStale: whole !== undefined && hashText(whole) !== index.readHash(file),
    });
  }
  return hits.sort((left, right) => right.score - left.score);
}

/** Adds signals to `scores`. With `needsEvidence`, a file whose score is 0 stays there. */
function addWeighted<Name extends string>(
  scores: Signal,
  signals: Record<Name, Signal>,
  weights: Record<Name, number>,
  needsEvidence: boolean,
): void {
  for (const name of Object.keys(weights) as Name[]) addSignal(scores, signals[name], weights[name], needsEvidence);
}

function addSignal(scores: Signal, values: Signal, weight: number, needsEvidence: boolean): void {
  for (let file = 0; file < scores.length; file++) {
    const score = scores[file] ?? 0;
    if (score > 0 || !needsEvidence) scores[file] = score + weight * (values[file] ?? 0);
  }
}

/** The numbers of the `count` files with the highest scores above 0, best first. Of equals, the first by path wins. */
function findBest(scores: Signal, count: number): number[] {
  const best: number[] = [];
  let least = 0;
  for (let file = 0; file < scores.length; file++) {
    const score = scores[file] ?? 0;
    if (score <= least) continue;
    const place = best.findLastIndex((other) => (scores[other] ?? 0) >= score) + 1;
    best.splice(place, 0, file);
    if (best.length > count) best.pop();
    if (best.length === count) least = scores[best[count - 1] ?? 0] ?? least;
  }
  return best;
}
