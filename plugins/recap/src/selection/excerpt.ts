import type { Sentence } from "./split-sentences.ts";

/** The chosen sentences of a prompt, word for word and in order, with `…` for each gap. */
export function joinExcerpt(prompt: string, sentences: Sentence[], chosen: Set<Sentence>): string {
  if (chosen.size === 0) return "";
  if (chosen.size === sentences.length) return prompt;
  let excerpt = "";
  let previous: Sentence | undefined;
  for (const sentence of sentences) {
    if (!chosen.has(sentence)) {
      if (excerpt === "") excerpt = "…";
      else if (previous) excerpt += " …";
      previous = undefined;
      continue;
    }
    if (previous) excerpt += prompt.slice(previous.end, sentence.end);
    else excerpt += excerpt === "" ? sentence.text : ` ${sentence.text}`;
    previous = sentence;
  }
  return excerpt;
}
