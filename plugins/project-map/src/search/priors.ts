import { creditFiles } from "./history-signals.ts";
import type { Query } from "./query.ts";
import { KINDS, type SearchIndex } from "./search-index.ts";
import type { Signal } from "./signals.ts";
import type { Prior } from "./weights.ts";

/** How likely each file is to be wanted: the product's code, much referred to, lately changed, with a fitting test. */
export function measurePriors(query: Query, index: SearchIndex, textMatch: Signal): Record<Prior, Signal> {
  const worthByKind: Record<number, number> = {
    [KINDS.product]: 1,
    [KINDS.test]: query.asksForTests ? 0.75 : 0.1,
    [KINDS.testData]: 0.1,
    [KINDS.docs]: query.asksForDocs ? 0.6 : 0,
    [KINDS.other]: 0.25,
  };
  return {
    kind: new Float32Array(index.readColumn("kinds")).map((kind) => worthByKind[kind] ?? 0),
    referred: new Float32Array(index.readColumn("scores")).map((score) => Math.log1p(score) / 3),
    justChanged: creditFiles(index, (age) => Math.exp(-age / 30)).map(Math.log1p),
    latelyChanged: creditFiles(index, (age) => Math.exp(-age / 400)).map(Math.log1p),
    testMatch: lendToTestedFiles(textMatch, index),
  };
}

/** A test often describes a behaviour in the user's words, where the code does not. */
function lendToTestedFiles(textMatch: Signal, index: SearchIndex): Signal {
  const testedFiles = index.readColumn("testedFiles");
  const lent = new Float32Array(index.fileCount);
  for (let file = 0; file < index.fileCount; file++) {
    const tested = (testedFiles[file] ?? 0) - 1;
    if (tested >= 0) lent[tested] = Math.max(lent[tested] ?? 0, textMatch[file] ?? 0);
  }
  return lent;
}
