import type { RankedFile } from "../build/rank.ts";
import { readIfPossible } from "../disk.ts";
import { compareText } from "../paths.ts";
import type { Layout } from "../store/layout.ts";
import { loadDocuments } from "./documents.ts";
import { loadHistory } from "./history.ts";
import { findPassages, type Passages } from "./passages.ts";
import { parseQuery } from "./query.ts";
import { historySignals, matchSignals, priorSignals, type Signal } from "./signals.ts";

/** How many of the best files are opened, to see how close together the words stand. */
const FILES_READ = 25;

export interface Hit extends Passages {
  path: string;
}

/**
 * The files to look at for a task, best first. The score is a weighted sum of signals. Its weights were fitted to
 * real commits, so judge a change to them with the retrieval benchmark.
 */
export async function search(layout: Layout, files: RankedFile[], text: string, limit: number): Promise<Hit[]> {
  // git reads its log while the terms load.
  const history = loadHistory(layout);
  const documents = loadDocuments(layout, files);
  const commits = await history;
  const query = parseQuery(
    text,
    documents.map((document) => document.text),
  );
  const evidence = [...matchSignals(query, documents), ...historySignals(query, documents, commits)];
  const priors = priorSignals(query, documents, commits);
  return documents
    .flatMap(({ facts }, index) => {
      const fit = sumAt(evidence, index);
      return fit > 0
        ? { path: facts.path, definitions: facts.definitions ?? [], score: fit + sumAt(priors, index) }
        : [];
    })
    .sort(bestFirst)
    .slice(0, Math.max(limit, FILES_READ))
    .map(({ path, definitions, score }): Hit => {
      const { score: added, ...passages } = findPassages(
        query,
        readIfPossible(`${layout.root}/${path}`) ?? "",
        definitions,
      );
      return { path, score: Math.round((score + added) * 1000) / 1000, ...passages };
    })
    .sort(bestFirst)
    .slice(0, limit);
}

function sumAt(signals: Signal[], index: number): number {
  return signals.reduce((sum, [weight, values]) => sum + weight * (values[index] ?? 0), 0);
}

function bestFirst(left: Pick<Hit, "path" | "score">, right: Pick<Hit, "path" | "score">): number {
  return right.score - left.score || compareText(left.path, right.path);
}
