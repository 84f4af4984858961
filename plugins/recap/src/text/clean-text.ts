// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are what is removed

const TERMINAL_ESCAPE = /\u001b(?:\[[0-?]{0,40}[ -/]{0,4}[@-~]|\][^\u0007\u001b]{0,500}(?:\u0007|\u001b\\))/g;
const CONTROL = /[\u0000-\u0008\u000b\u000c\u000e-\u001f\u007f-\u009f\ufeff]/g;

/** Text with plain line ends, and without terminal colours or control characters. */
export function cleanText(text: string): string {
  const lines = text.replace(/\r\n?|[\u2028\u2029]/g, "\n");
  return lines.replace(TERMINAL_ESCAPE, "").replace(CONTROL, "").toWellFormed().trim();
}

/** Of a text that is longer than `limit`, the start and the end. */
export function keepEnds(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  // A word that was cut in two is dropped, since part of a secret would not be recognised as one.
  const start = text.slice(0, half);
  const end = text.slice(-half);
  const startCut = Math.max(start.lastIndexOf(" "), start.lastIndexOf("\n"), half - 300, 0);
  const endCut = end.slice(0, 300).search(/\s|$/);
  return `${start.slice(0, startCut)}\n…\n${end.slice(endCut)}`;
}
