import { creditFiles } from "./history-signals.ts";
import type { Query } from "./query.ts";
import { KINDS, type SearchIndex } from "./search-index.ts";
import type { Signal } from "./signals.ts";
import type { Prior } from "./weights.ts";

/** How likely each file is to be wanted: the product's code, much referred to, lately changed, with a fitting test. */
export function measurePriors(query: Query, index: SearchIndex, textMatch: Signal): Record<Prior, Signal> {
  const worthByKind = new Float32Array(Object.keys(KINDS).length);
  worthByKind[KINDS.product] = 1;
  worthByKind[KINDS.test] = query.asksForTests ? 0.75 : 0.1;
  worthByKind[KINDS.testData] = 0.1;
  worthByKind[KINDS.docs] = query.asksForDocs ? 0.6 : 0;
  worthByKind[KINDS.other] = 0.25;
  const kinds = index.readColumn("kinds");
  const kind = new Float32Array(index.fileCount);
  for (let file = 0; file < kind.length; file++) kind[file] = worthByKind[kinds[file] ?? 0] ?? 0;
  return {
    kind,
    referred: dampen(new Float32Array(index.readColumn("scores")), 3),
    justChanged: dampen(creditFiles(index, (age) => Math.exp(-age / 30))),
    latelyChanged: dampen(creditFiles(index, (age) => Math.exp(-age / 400))),
    testMatch: lendToTestedFiles(textMatch, index),
  };
}

/** Takes each value's logarithm, in place. A plain loop, since `map` takes many times as long over 100,000 files. */
function dampen(values: Signal, divisor = 1): Signal {
  for (let file = 0; file < values.length; file++) {
    const value = values[file] ?? 0;
    if (value > 0) values[file] = Math.log1p(value) / divisor;
  }
  return values;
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
