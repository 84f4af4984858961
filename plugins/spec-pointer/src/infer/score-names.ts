import { posix } from "node:path";
import { createTermReader, withoutFiller } from "../search/terms.ts";
import { isOpenSpecChange } from "../specs/places.ts";
import type { Spec } from "../specs/spec-index.ts";
import { findSubject, isCommonName, isSourceFile, squash } from "./file-names.ts";
import { addScore, addToGroup, type Scorer, type Scores } from "./scores.ts";

/** Words that say what kind of work a spec is, and not what it is about. */
const KIND_OF_WORK = /^(add|adr|rfc|fix|feat|use|update|improve|support|system|management|enhancements?|\d+)$/;

const SOURCE_ROOT = /^(\.|src|lib|app|tests?|specs?|docs|index|main)$/i;

const WHOLE_NAME = 1.3;
/** Added where a file or a directory has the very name of a spec. */
const SAME_NAME = 1;
/** Added where a file is named with one word, which only this spec has in its name. */
const OWN_WORD = 0.3;
/** A word that more specs have in their names than this picks none of them out. */
const MAX_HOLDERS = 50;

/** Scores a file by the share of a spec's name that its directories and its own name spell. Rare words count most. */
export function createNameScorer(specs: Spec[]): Scorer {
  const readTerms = createTermReader();
  const holders = new Map<string, string[]>();
  const names = specs.map(({ id, path }) => {
    const words = withoutFiller(id.replace(/[_-]/g, " ")).split(" ");
    const telling = words.filter((word) => !KIND_OF_WORK.test(word.toLowerCase()) && !isCommonName(word.toLowerCase()));
    const terms = new Set(readTerms(telling.join(" ")));
    for (const term of terms) addToGroup(holders, term, path);
    return { path, terms: [...terms] };
  });
  // Code says `auth` and `admin` where a spec's name says `authentication` and `administration`.
  const longForms = new Map([...holders.keys()].flatMap((term) => listShortForms(term).map((short) => [short, term])));
  const bySpelling = new Map(specs.map(({ id, path }) => [squash(id), path]));
  const weigh = (term: string): number => 1 / Math.sqrt(holders.get(term)?.length ?? 1);
  const totals = new Map(names.map(({ path, terms }) => [path, terms.reduce((sum, term) => sum + weigh(term), 0)]));

  // An OpenSpec change is named after a piece of work, which says less of the code than a capability's name does.
  const scoreShare = (spec: string, share: number): number => share ** 1.5 * (isOpenSpecChange(spec) ? 0.5 : 1);

  return (file) => {
    const shares: Scores = new Map();
    if (!isSourceFile(file)) return shares;
    const words = createTermReader()(`${posix.dirname(file)} ${findSubject(file)}`);
    for (const term of new Set(words.map((word) => (holders.has(word) ? word : (longForms.get(word) ?? word))))) {
      const named = holders.get(term) ?? [];
      if (named.length > MAX_HOLDERS) continue;
      for (const spec of named) addScore(shares, spec, weigh(term) / (totals.get(spec) ?? 1));
    }
    const scores = new Map([...shares].map(([spec, share]) => [spec, WHOLE_NAME * scoreShare(spec, share)]));
    const [subject = "", ...otherWords] = createTermReader()(findSubject(file));
    const [onlyHolder, ...others] = holders.get(subject) ?? [];
    if (onlyHolder && others.length === 0 && otherWords.length === 0) addScore(scores, onlyHolder, OWN_WORD);
    for (const name of [...posix.dirname(file).split("/"), findSubject(file)]) {
      const spec = bySpelling.get(squash(name));
      if (spec && !SOURCE_ROOT.test(name)) addScore(scores, spec, SAME_NAME);
    }
    return scores;
  };
}

function listShortForms(term: string): string[] {
  const lengths = [4, 5].filter((length) => term.length >= length + 3);
  return lengths.map((length) => term.slice(0, length)).filter((short) => !isCommonName(short));
}
