import type { Definition } from "../parse/facts.ts";
import { stemOf } from "../paths.ts";
import { parseQuery } from "../search/query.ts";
import { type Effort, type Hit, search } from "../search/search.ts";
import { withIndex } from "../search/search-index.ts";
import { findTerms, type Term } from "../search/terms.ts";
import { PROMPT_WEIGHTS } from "../search/weights.ts";
import type { Layout } from "../store/layout.ts";
import { printable } from "../text.ts";
import { URL_OR_SPEC_LINK } from "./prompt.ts";
import { findTellingTerms } from "./telling-terms.ts";

const MAX_PROMPT_LENGTH = 10_000;
/** A prompt waits for this, so less is read than for `map context`. */
const EFFORT: Effort = { files: 16, characters: 500_000, charactersPerFile: 100_000 };
/** In a project of this many files, scoring them takes a part of the time that reading has elsewhere. */
const LARGE_PROJECT_FILES = 20_000;
const LARGE_PROJECT_EFFORT: Effort = { files: 12, characters: 200_000, charactersPerFile: 30_000 };
/** A file that scores this far below the best is no longer a likely one. */
const MAX_GAP = 4;
/** One word that a file happens to have is a coincidence, and more so where the project lacks the prompt's others. */
const LEAST_CLUES = { familiar: 2, unfamiliar: 3 };
const MAX_COMMENT_LINES = 10;

/** The `most` best files for a prompt, without those that it names. Undefined where there is no index. */
export function findHits(layout: Layout, prompt: string, most: number): Hit[] | undefined {
  const text = prompt.slice(0, MAX_PROMPT_LENGTH).replace(URL_OR_SPEC_LINK, " ");
  return withIndex(layout, (index) => {
    const query = parseQuery(text, index);
    const telling = findTellingTerms(text);
    const isKnown = (term: Term): boolean => index.countFiles(term, "text") > 0 || index.countFiles(term, "path") > 0;
    const knownCount = [...telling].filter(isKnown).length;
    if (knownCount === 0) return [];
    const leastClues = knownCount > telling.size / 2 ? LEAST_CLUES.familiar : LEAST_CLUES.unfamiliar;

    const effort = index.fileCount < LARGE_PROJECT_FILES ? EFFORT : LARGE_PROJECT_EFFORT;
    const hits = search(layout.root, index, query, effort, PROMPT_WEIGHTS).filter(({ isNamed }) => !isNamed);
    const least = (hits[0]?.score ?? 0) - MAX_GAP;
    const likely = hits.filter((hit) => hit.score >= least && countClues(hit, telling) > 0).slice(0, most);
    return likely.some((hit) => countClues(hit, telling) >= leastClues) ? likely : [];
  });
}

/** How many telling terms a file has close together. A part of a best symbol adds one; all of one, or the path, two. */
function countClues({ path, symbols, closeTerms }: Hit, telling: Set<Term>): number {
  const count = (terms: Term[]): number => new Set(terms.filter((term) => telling.has(term))).size;
  const inSymbols = symbols.flatMap(({ name }) => findTerms(name));
  const inPath = findTerms(stemOf(path));
  // The last term of a name is the whole of it.
  const wholeSymbols = symbols.flatMap(({ name }) => findTerms(name).slice(-1));
  const bonus = count([...inPath, ...wholeSymbols]) > 0 ? 2 : Math.min(1, count(inSymbols));
  return count([...closeTerms, ...inSymbols, ...inPath]) + bonus;
}

/** A file with its best symbol and line. A file that has changed since it was mapped may have moved its symbols. */
export function renderHit(hit: Hit): string {
  const path = printable(hit.path);
  const symbol = hit.isStale ? undefined : (hit.symbols[0] ?? findStandIn(hit));
  if (symbol) return `${path}:${symbol.line} ${symbol.name}`;
  const [best] = hit.lines;
  return best ? `${path}:${best.line}` : path;
}

/** Where no definition matches: the one that the best line is a comment on, or else the longest. */
function findStandIn({ definitions, lines: [best] }: Hit): Definition | undefined {
  const commented = best && definitions.find(({ line }) => line > best.line && line <= best.line + MAX_COMMENT_LINES);
  const countLines = ({ line, endLine }: Definition): number => endLine - line;
  return commented ?? definitions.toSorted((left, right) => countLines(right) - countLines(left))[0];
}
