import { endianness } from "node:os";
import { MAX_COUNT } from "./fields.ts";
import type { Columns } from "./index-file.ts";

/** For each key, in order, the files that have it. A posting is a file's number times 256, plus the key's count. */
export type Postings = Pick<Columns, "keys" | "postingStarts" | "postings">;

/** Marks a file of the earlier index that is not kept. */
export const DROPPED = -1;

export const NO_POSTINGS: Postings = {
  keys: new Uint32Array(0),
  postingStarts: new Uint32Array(1),
  postings: new Uint32Array(0),
};

// A key and a posting are sorted together as one 64-bit number, with the key in its high half.
const KEY_HALF = endianness() === "LE" ? 1 : 0;
const POSTING_HALF = 1 - KEY_HALF;
const PAST_LAST_KEY = 2 ** 30;

/**
 * The postings of the files that are kept, under their new numbers, together with those of the `added` files.
 * It is one pass over the earlier postings, so an edit costs no reading of other files.
 */
export function mergePostings(earlier: Postings, renumbered: Int32Array, added: Map<number, Uint32Array>): Postings {
  const fresh = sortByKey(added);
  const freshCount = fresh.length / 2;
  const keys = new Uint32Array(earlier.keys.length + freshCount);
  const postingStarts = new Uint32Array(keys.length + 1);
  const postings = new Uint32Array(earlier.postings.length + freshCount);
  let keyCount = 0;
  let postingCount = 0;
  let nextEarlier = 0;
  let nextFresh = 0;
  while (nextEarlier < earlier.keys.length || nextFresh < freshCount) {
    const earlierKey = earlier.keys[nextEarlier] ?? PAST_LAST_KEY;
    const key = Math.min(earlierKey, fresh[nextFresh * 2 + KEY_HALF] ?? PAST_LAST_KEY);
    if (earlierKey === key) {
      const end = earlier.postingStarts[nextEarlier + 1] ?? 0;
      for (let position = earlier.postingStarts[nextEarlier] ?? 0; position < end; position++) {
        const posting = earlier.postings[position] ?? 0;
        const file = renumbered[posting >>> 8] ?? DROPPED;
        if (file !== DROPPED) postings[postingCount++] = file * 256 + (posting & MAX_COUNT);
      }
      nextEarlier++;
    }
    for (; fresh[nextFresh * 2 + KEY_HALF] === key; nextFresh++) {
      postings[postingCount++] = fresh[nextFresh * 2 + POSTING_HALF] ?? 0;
    }
    if (postingCount === postingStarts[keyCount]) continue;
    keys[keyCount++] = key;
    postingStarts[keyCount] = postingCount;
  }
  return {
    keys: keys.subarray(0, keyCount),
    postingStarts: postingStarts.subarray(0, keyCount + 1),
    postings: postings.subarray(0, postingCount),
  };
}

function sortByKey(added: Map<number, Uint32Array>): Uint32Array {
  let length = 0;
  for (const counts of added.values()) length += counts.length;
  const pairs = new Uint32Array(length);
  let position = 0;
  for (const [file, counts] of added) {
    for (let index = 0; index < counts.length; index += 2, position += 2) {
      pairs[position + KEY_HALF] = counts[index] ?? 0;
      pairs[position + POSTING_HALF] = file * 256 + Math.min(counts[index + 1] ?? 0, MAX_COUNT);
    }
  }
  new BigUint64Array(pairs.buffer).sort();
  return pairs;
}
