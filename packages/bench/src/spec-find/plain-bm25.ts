const K1 = 1.2;
const B = 0.75;

/** Lower-case words, and pairs of neighbouring Chinese characters, as a search engine's stock analyser gives. */
function tokensOf(text: string): string[] {
  return (text.toLowerCase().match(/[a-z0-9]+|\p{Script=Han}+/gu) ?? []).flatMap((run) =>
    /^[a-z0-9]/.test(run) || run.length === 1 ? [run] : [...run.slice(1)].map((_, at) => run.slice(at, at + 2)),
  );
}

/** The baseline: Okapi BM25 with its usual constants over each file's path and whole text. Gives paths, best first. */
export function plainBm25(files: Map<string, string>): (question: string) => string[] {
  const holders = new Map<string, number>();
  const documents = [...files].map(([path, text]) => {
    const tokens = tokensOf(`${path} ${text}`);
    const counts = new Map<string, number>();
    for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
    for (const token of counts.keys()) holders.set(token, (holders.get(token) ?? 0) + 1);
    return { path, counts, length: tokens.length };
  });
  const meanLength = documents.reduce((total, { length }) => total + length, 0) / documents.length;

  return (question) =>
    documents
      .map(({ path, counts, length }) => {
        let score = 0;
        for (const token of new Set(tokensOf(question))) {
          const [count, held] = [counts.get(token) ?? 0, holders.get(token) ?? 0];
          const rarity = Math.log(1 + (documents.length - held + 0.5) / (held + 0.5));
          score += (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / meanLength));
        }
        return { path, score };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ path }) => path);
}
