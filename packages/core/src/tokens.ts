type Kind = "lower" | "upper" | "digit" | "blank" | "punctuation" | "other";

/**
 * The tokens that `text` takes, estimated without a tokenizer and erring high. Tokenizers keep runs of one kind of
 * character together, so each run costs about one, and more as it grows. One loop with no calls, since a hook ends
 * before V8 would optimise it.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous: Kind = "other";
  let run = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    let kind: Kind = "other";
    if (code >= 97 && code <= 122) {
      kind = "lower";
      // A capital belongs to the word that it begins.
      run = previous === kind ? run + 1 : previous === "upper" ? 2 : 1;
      tokens += run === 1 ? 1 : run > 5 ? 0.34 : 0;
    } else if (code < 128) {
      kind =
        code <= 32 ? "blank" : code >= 65 && code <= 90 ? "upper" : code >= 48 && code <= 57 ? "digit" : "punctuation";
      run = previous === kind ? run + 1 : 1;
      if (kind === "punctuation") tokens += run === 1 ? 0.95 : 0.45;
      else if (kind === "upper") tokens += run === 1 ? 1 : 0.45;
      else if (kind === "digit") tokens += run % 3 === 1 ? 1.2 : 0;
      else tokens += code !== 32 && run === 1 ? 1 : run === 2 ? 0.6 : 0.1;
    } else tokens += code < 0x800 ? 0.8 : 1.55;
    previous = kind;
  }
  return Math.ceil(tokens);
}
