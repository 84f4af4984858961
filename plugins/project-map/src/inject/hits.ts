import { stemOf } from "../paths.ts";
import { parseQuery } from "../search/query.ts";
import { type Effort, type Hit, search } from "../search/search.ts";
import { withIndex } from "../search/search-index.ts";
import { findTerms, type Term } from "../search/terms.ts";
import { PROMPT_PRIOR_WEIGHTS } from "../search/weights.ts";
import { FILLER, SMALL_TALK, STEERING_VERBS } from "../search/word-lists.ts";
import type { Layout } from "../store/layout.ts";
import { printable } from "../text.ts";
import { URL_OR_SPEC_LINK } from "./prompt.ts";

const MAX_PROMPT_LENGTH = 10_000;
const MAX_HITS = 6;
/** A prompt waits for this, so less is read than for `map context`. */
const EFFORT: Effort = { files: 12, characters: 500_000, charactersPerFile: 100_000 };
/** A file that scores this far below the best is no longer a likely one. */
const MAX_GAP = 4;
/** One word that a file happens to have is a coincidence, and more so where the project lacks the prompt's others. */
const LEAST_CLUES = { familiar: 2, unfamiliar: 3 };
const ASCII_WORD = /[\w./\\-]+/g;
const PATH = /[/\\]|\w\.[a-z]{1,3}\.?$/;
const USED_AS_NOUN = /\b(?:the|in|on|to|for|of|during) \w+|\b\w+ (?:is|are|fails|throws|crashes)\b/gi;

/** The few best files for a prompt, without those that it names. Undefined where there is no index. */
export function findHits(layout: Layout, prompt: string): Hit[] | undefined {
  const text = prompt.slice(0, MAX_PROMPT_LENGTH).replace(URL_OR_SPEC_LINK, " ");
  return withIndex(layout, (index) => {
    const query = parseQuery(text, index);
    const telling = findTellingTerms(text);
    const knownCount = [...telling].filter(
      (term) => index.countFiles(term, "text") + index.countFiles(term, "path") > 0,
    ).length;
    if (knownCount === 0) return [];
    const leastClues = knownCount > telling.size / 2 ? LEAST_CLUES.familiar : LEAST_CLUES.unfamiliar;

    const hits = search(layout.root, index, query, EFFORT, PROMPT_PRIOR_WEIGHTS).filter(({ isNamed }) => !isNamed);
    const least = (hits[0]?.score ?? 0) - MAX_GAP;
    const likely = hits.filter((hit) => hit.score >= least && countClues(hit, telling) > 0).slice(0, MAX_HITS);
    return likely.some((hit) => countClues(hit, telling) >= leastClues) ? likely : [];
  });
}

/** The terms that say what the work is about. There are none where a prompt only steers the conversation. */
function findTellingTerms(text: string): Set<Term> {
  // A path says only where the work is, and the prompt has told the agent that.
  const prose = text.replace(ASCII_WORD, (word) => (PATH.test(word) ? " " : word));
  const terms = findTerms(prose.replace(/\b\d+\b/g, " ")).filter((term) => !FILLER.has(term) && !SMALL_TALK.has(term));
  const nouns = new Set(findTerms(prose.match(USED_AS_NOUN)?.join(" ") ?? ""));
  const describesWork = terms.some((term) => !STEERING_VERBS.has(term) || nouns.has(term));
  return new Set(describesWork ? terms : []);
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
export function renderHit({ path, symbols, lines, longest, isStale }: Hit): string {
  const symbol = symbols[0] ?? (lines.length === 0 ? longest : undefined);
  if (symbol && !isStale) return `${printable(path)}:${symbol.line} ${symbol.name}`;
  const [line] = lines;
  return line ? `${printable(path)}:${line.line}` : printable(path);
}
