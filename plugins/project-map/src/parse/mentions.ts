// Identifiers are kept as 30-bit hashes: small to store, and quick to count again after every edit.

import { mixIn, NAME_HASH_SEED } from "../names.ts";

const SHORTEST_NAME = 3;

/** The distinct identifiers in `text`, each as its `hashName`. */
export function packMentions(text: string): string {
  const hashes = new Set<number>();
  let hash = NAME_HASH_SEED;
  let length = 0;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 0;
    const letter = code | 32;
    if ((letter >= 97 && letter <= 122) || code === 95 || (code >= 48 && code <= 57) || code > 127) {
      hash = mixIn(hash, code);
      length++;
    } else if (length > 0) {
      if (length >= SHORTEST_NAME) hashes.add(hash >>> 2);
      hash = NAME_HASH_SEED;
      length = 0;
    }
  }
  return packNumbers(Uint32Array.from(hashes));
}

export function packNumbers(numbers: Uint32Array): string {
  return Buffer.from(numbers.buffer, numbers.byteOffset, numbers.byteLength).toString("base64");
}

export function unpackNumbers(packed: string): Uint32Array {
  // Node aligns every buffer that it allocates to eight bytes.
  const bytes = Buffer.from(packed, "base64");
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
}
