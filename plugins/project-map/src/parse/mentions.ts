// Identifiers are kept as 30-bit hashes: small to store, and quick to count again after every edit.

import { hashName } from "../names.ts";

const SHORTEST_NAME = 3;

/** A file's distinct identifiers, each as its `hashName`. */
export function packMentions(identifiers: Iterable<string>): string {
  const hashes: number[] = [];
  for (const identifier of identifiers) if (identifier.length >= SHORTEST_NAME) hashes.push(hashName(identifier));
  return packNumbers(new Uint32Array(hashes));
}

export function packNumbers(numbers: Uint32Array): string {
  return Buffer.from(numbers.buffer, numbers.byteOffset, numbers.byteLength).toString("base64");
}

export function unpackNumbers(packed: string): Uint32Array {
  // Node aligns every buffer that it allocates to eight bytes.
  const bytes = Buffer.from(packed, "base64");
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
}
