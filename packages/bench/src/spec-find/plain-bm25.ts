import { bm25 } from "../bm25.ts";

/** Lower-case words, and pairs of neighbouring Chinese characters, as a search engine's stock analyser gives. */
function tokensOf(text: string): string[] {
  return (text.toLowerCase().match(/[a-z0-9]+|\p{Script=Han}+/gu) ?? []).flatMap((run) =>
    /^[a-z0-9]/.test(run) || run.length === 1 ? [run] : [...run.slice(1)].map((_, at) => run.slice(at, at + 2)),
  );
}

/** The baseline, over specs. Gives the paths that match, best first. */
export function plainBm25(files: Map<string, string>): (question: string) => string[] {
  const search = bm25(files, tokensOf);
  return (question) => search(question).flatMap(({ path, score }) => (score > 0 ? path : []));
}
