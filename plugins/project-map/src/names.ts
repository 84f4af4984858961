/** Whether a name is made of several words, as in `retryLimit` or `retry_limit`, and so is unlikely to be prose. */
export function isDistinctive(name: string): boolean {
  return name.length >= 5 && /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]/.test(name);
}

export const NAME_HASH_SEED: number = 0x811c9dc5 | 0;

/** One step of FNV-1a. */
export function mixIn(hash: number, value: number): number {
  return Math.imul(hash ^ value, 0x01000193);
}

/** Thirty bits, which V8 keeps as a small integer. */
export function hashName(name: string): number {
  let hash = NAME_HASH_SEED;
  for (let index = 0; index < name.length; index++) hash = mixIn(hash, name.charCodeAt(index));
  return hash >>> 2;
}
