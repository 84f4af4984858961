import { readFileSync } from "node:fs";
import { join } from "node:path";

const K1 = 1.2;
const B = 0.75;

/** Lower-case words, with identifiers split at humps and underscores. */
function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** The baseline: textbook BM25 over each file's path and text. It shares no code with the plugin. */
export function plainBm25(root: string, paths: string[]): (query: string) => string[] {
  const documents = paths.map((path) => {
    const words = wordsOf(`${path} ${readFileSync(join(root, path), "utf8")}`);
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    return { path, counts, length: words.length };
  });
  const averageLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  return (query) => {
    const weighted = [...new Set(wordsOf(query))].map((word) => {
      const holders = documents.filter(({ counts }) => counts.has(word)).length;
      return { word, idf: Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5)) };
    });
    const scored = documents.map(({ path, counts, length }) => {
      const damping = K1 * (1 - B + (B * length) / averageLength);
      const score = weighted.reduce((sum, { word, idf }) => {
        const count = counts.get(word) ?? 0;
        return sum + (idf * count * (K1 + 1)) / (count + damping);
      }, 0);
      return { path, score };
    });
    return scored.sort((left, right) => right.score - left.score).map(({ path }) => path);
  };
}
