import {
  GENERAL_CUE,
  PASSING_CUE,
  POLITE_REQUEST,
  QUESTION_START,
  STATEMENT_START,
  STRONG_CUE,
  TASK_START,
} from "./cues.ts";
import { UNSPACED } from "./pasted.ts";
import { type Counts, count, findShape } from "./repeats.ts";
import { findUnmarkedStarts, type Sentence } from "./split-sentences.ts";

/** From this score up, a sentence is taken to say how to work from now on. */
export const RULE_SCORE = 4;

/** A prompt with more sentences than this is a document, whose many instructions are mostly steps of one task. */
const DOCUMENT_SENTENCES = 8;
/** In characters. A rule is seldom longer. */
const USUAL_LENGTH = 120;

/**
 * For each prompt's sentences, how likely each is to say how to work from now on. A pasted line gets -Infinity, and so
 * does a sentence that is said again later.
 */
export function scoreSentences(prompts: Sentence[][]): number[][] {
  const terms = prompts.map((sentences) => sentences.map(({ text, isPasted }) => (isPasted ? [] : listTerms(text))));
  const promptsByTerm = count(terms.flatMap((prompt) => [...new Set(prompt.flat())]));
  const prose = prompts.flat().filter(({ isPasted }) => !isPasted);
  const lastCopies = new Map(prose.map((sentence) => [sentence.text, sentence]));
  const textsByShape = count([...lastCopies.keys()].map(findShape));

  return prompts.map((sentences, promptIndex) => {
    const promptTerms = terms[promptIndex] ?? [];
    const sentencesByTerm = count(promptTerms.flat());
    const proseCount = sentences.filter(({ isPasted }) => !isPasted).length;
    const scores = sentences.map(({ text, isPasted }, index) => {
      if (isPasted) return Number.NEGATIVE_INFINITY;
      const own = promptTerms[index] ?? [];
      // A rule brings up a subject of its own, while the talk about a task keeps coming back to the same words.
      const novelty = 2 * findUniqueShare(own, promptsByTerm);
      const aside = sentences.length > 1 ? findUniqueShare(own, sentencesByTerm) : 0.5;
      // Sentences that differ only in a number come from a template.
      const boilerplate = (textsByShape.get(findShape(text)) ?? 0) > 2 ? 2 : 0;
      return scoreWording(text) + scorePlace(sentences, index, proseCount) + novelty + aside - boilerplate;
    });
    return sentences.map((sentence, index) => {
      if (sentence.isPasted || lastCopies.get(sentence.text) !== sentence) return Number.NEGATIVE_INFINITY;
      return Math.max(scores[index] ?? 0, scoreAsContext(sentences, scores, index));
    });
  });
}

/** The best reading of a sentence, which may be two that were typed with no full stop between them. */
function scoreWording(text: string): number {
  const tails = findUnmarkedStarts(text).slice(-3);
  const best = Math.max(scoreClause(text), ...tails.map((start) => scoreClause(text.slice(start)) - 1));
  return best - Math.max(0, text.length - USUAL_LENGTH) / 100;
}

function scoreClause(clause: string): number {
  const text = clause.toLowerCase().replaceAll("’", "'");
  const isStrong = STRONG_CUE.test(text);
  const countMatches = (pattern: RegExp, most: number): number => Math.min(text.match(pattern)?.length ?? 0, most);
  let score = (isStrong ? 3 : 0) + 0.5 * countMatches(GENERAL_CUE, 2) - 0.6 * countMatches(PASSING_CUE, 3);

  const isQuestion = /[?？؟]\W{0,4}$/.test(text) || QUESTION_START.test(text);
  if (isQuestion) score -= isStrong && POLITE_REQUEST.test(text) ? 1 : 3;
  else if (TASK_START.test(text)) score -= 0.5;
  else if (!STATEMENT_START.test(text)) score += 1;

  const isFragment = !/\s/.test(text) && text.search(UNSPACED) < 0;
  const isHeading = /^#|[:：]\**$/.test(text);
  return isFragment || isHeading ? score - 2 : score;
}

/** People put a standing remark at the end of a prompt, or less often at its start. */
function scorePlace(sentences: Sentence[], index: number, proseCount: number): number {
  if (index === sentences.length - 1) return index > 0 ? 1.5 : 0.5;
  if (index === 0) return 0;
  return -Math.min(1.5, Math.max(0, Math.log2(proseCount / DOCUMENT_SENTENCES)));
}

/** A short sentence beside a rule often belongs to it, as in "The database is shared. Only read from it." */
function scoreAsContext(sentences: Sentence[], scores: number[], index: number): number {
  const own = sentences[index];
  const scoreBeside = (other: number): number =>
    sentences[other]?.line === own?.line ? (scores[other] ?? 0) : Number.NEGATIVE_INFINITY;
  if (!own || own.text.length > USUAL_LENGTH || /\?$/.test(own.text)) return Number.NEGATIVE_INFINITY;
  const pointsBack = (other: number): boolean =>
    /\b(?:it|them|there|those|that|they|its)\b/i.test(sentences[other]?.text ?? "");
  const fromNext = scoreBeside(index + 1) - (pointsBack(index + 1) ? 0.1 : 3);
  const fromPrevious = scoreBeside(index - 1) - (pointsBack(index) ? 1.5 : 3);
  return Math.max(fromNext, fromPrevious);
}

/** The stems of a sentence's longer words. In a script without spaces, pairs of characters stand in for words. */
function listTerms(text: string): string[] {
  const pairs = text.match(UNSPACED)?.join("").match(/../gu) ?? [];
  const spaced = text.toLowerCase().replace(UNSPACED, " ");
  const words = spaced.match(/[\p{L}\p{M}]{4,}|[^\P{L}\p{sc=Latin}]{2,}/gu) ?? [];
  return [...new Set([...pairs, ...words.map((word) => word.slice(0, 5))])];
}

function findUniqueShare(terms: string[], counts: Counts): number {
  return terms.length === 0 ? 0 : terms.filter((term) => counts.get(term) === 1).length / terms.length;
}
