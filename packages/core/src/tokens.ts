// Runs that a tokenizer keeps together: a word or one hump of it, up to three digits, blanks, punctuation.
const PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d{1,3}|\s+|[!-/:-@[-`{-~]+|[\s\S]/g;

/** The tokens that `text` takes, estimated without a tokenizer and erring high. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECES) ?? []) tokens += pieceTokens(piece);
  return Math.ceil(tokens);
}

function pieceTokens(piece: string): number {
  const code = piece.charCodeAt(0);
  if (code >= 0xd800 && code <= 0xdfff) return 1.5;
  if (code >= 0x800) return 1.55;
  if (code >= 0x80) return 0.8;
  if (code <= 32) return piece === " " ? 0.1 : 1 + (piece.length >> 3);
  if (code >= 48 && code <= 57) return 1.2;
  const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
  if (!isLetter) return 0.5 + piece.length * 0.45;
  const isUpperCase = piece.charCodeAt(piece.length - 1) < 97;
  return isUpperCase ? Math.max(1, piece.length / 2) : 1 + Math.max(0, piece.length - 5) / 3;
}
