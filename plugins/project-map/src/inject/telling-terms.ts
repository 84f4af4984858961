import { findTerms, type Term } from "../search/terms.ts";
import { FILLER, SMALL_TALK, STEERING_VERBS } from "../search/word-lists.ts";

const ASCII_WORD = /[\w./\\-]+/g;
const PATH = /[/\\]|\w\.[a-z]{1,3}\.?$/;
const NUMBER = /\b\d+\b/g;
const USED_AS_NOUN = /\b(?:the|in|on|to|for|of|during) \w+|\b\w+ (?:is|are|fails|throws|crashes)\b/gi;

/** The terms that say what a prompt's work is about. There are none where it only steers the conversation. */
export function findTellingTerms(prompt: string): Set<Term> {
  // A path says only where the work is, and the prompt has told the agent that.
  const prose = prompt.replace(ASCII_WORD, (word) => (PATH.test(word) ? " " : word)).replace(NUMBER, " ");
  const terms = findTerms(prose).filter((term) => !FILLER.has(term) && !SMALL_TALK.has(term));
  const nouns = new Set(findTerms(prose.match(USED_AS_NOUN)?.join(" ") ?? ""));
  const describesWork = terms.some((term) => !STEERING_VERBS.has(term) || nouns.has(term));
  return new Set(describesWork ? terms : []);
}
