const K1 = 1.2;
const B = 0.75;

/**
 * The baseline: Okapi BM25 with its usual constants over each file's path and whole text, best first. It shares no
 * code with the plugins.
 */
export function bm25(
  files: Map<string, string>,
  tokensOf: (text: string) => string[],
): (query: string) => { path: string; score: number }[] {
  const holders = new Map<string, number>();
  const documents = [...files].map(([path, text]) => {
    const tokens = tokensOf(`${path} ${text}`);
    const counts = new Map<string, number>();
    for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
    for (const token of counts.keys()) holders.set(token, (holders.get(token) ?? 0) + 1);
    return { path, counts, length: tokens.length };
  });
  const meanLength = documents.reduce((total, { length }) => total + length, 0) / documents.length;

  return (query) => {
    const asked = new Set(tokensOf(query));
    const scored = documents.map(({ path, counts, length }) => {
      let score = 0;
      for (const token of asked) {
        const [count, held] = [counts.get(token) ?? 0, holders.get(token) ?? 0];
        const rarity = Math.log(1 + (documents.length - held + 0.5) / (held + 0.5));
        score += (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / meanLength));
      }
      return { path, score };
    });
    return scored.sort((a, b) => b.score - a.score);
  };
}
