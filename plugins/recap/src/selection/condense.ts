import { joinExcerpt } from "./excerpt.ts";
import { scoreSentences } from "./score-sentences.ts";
import { type Sentence, splitSentences } from "./split-sentences.ts";

/** What a gap or a line break may add to a sentence. */
const JOINT_LENGTH = 4;
/** The start of a prompt says what it is about, so this many of its sentences or lines are always kept. */
const OPENING_SENTENCES = 3;

/** Shortens a very long prompt to about `characters`. Pasted lines go first, from the end. */
export function condense(prompt: string, characters: number): string {
  const sentences = splitSentences(prompt);
  const [scores = []] = scoreSentences([sentences]);
  const ranked = sentences
    .map((sentence, index) => ({
      sentence,
      score: index < OPENING_SENTENCES ? 100 : Math.max(scores[index] ?? 0, -100),
    }))
    .sort((one, other) => other.score - one.score);
  const chosen = new Set<Sentence>();
  let left = characters;
  for (const { sentence } of ranked) {
    left -= sentence.text.length + JOINT_LENGTH;
    if (left < 0) break;
    chosen.add(sentence);
  }
  // Long runs of white space between the sentences were not counted.
  return joinExcerpt(prompt, sentences, chosen).replace(/\s{20,}/g, "\n");
}
