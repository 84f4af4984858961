/** Whether a name is made of several words, as in `retryLimit` or `retry_limit`, and so is unlikely to be prose. */
export function isDistinctive(name: string): boolean {
  return name.length >= 5 && /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]/.test(name);
}
