/** Whether a name is made of several words, as in `retryLimit` or `retry_limit`, and so is unlikely to be prose. */
export function isDistinctive(name: string): boolean {
  return name.length >= 5 && /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]/.test(name);
}

/** FNV-1a cut to thirty bits, which V8 keeps as a small integer. */
export function hashName(name: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}
