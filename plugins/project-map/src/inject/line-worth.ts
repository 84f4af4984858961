import { isDistinctive } from "../names.ts";
import { findIdentifiers, findTerms } from "../search/terms.ts";
import { FILLER } from "../search/word-lists.ts";
import type { PairLine } from "./cut-pair.ts";

const MAX_PROMPT_LENGTH = 20_000;
const FILE_LINE = /^- (.+?)(?::| \(|$)/;
/** These only make sense in a whole pair. */
const FRAMING_LINE = /^(?:Detail of |Partial: |Most files use |No definitions here)/;

/**
 * Weighs a pair's lines for a prompt. The files and symbols that it names come first, then the lines that share its
 * words. The rest of the directory follows only where the prompt names nothing more exact than the directory.
 */
export function createLineWeigher(prompt: string, pair: string): (line: PairLine) => number {
  const text = prompt.slice(0, MAX_PROMPT_LENGTH);
  const lowerCase = text.toLowerCase();
  const symbols = new Set(findIdentifiers(text).filter(isDistinctive));
  const terms = new Set(findTerms(text).filter((term) => !FILLER.has(term)));
  const namesFile = (row: string): boolean => {
    const name = FILE_LINE.exec(row)?.[1];
    return name !== undefined && lowerCase.includes(name.toLowerCase());
  };
  const namesSymbol = (row: string): boolean => {
    const [declared = ""] = row.replace(/func \(.*?\)/, "").split("(", 1);
    return row.startsWith(" ") && findIdentifiers(declared).some((name) => symbols.has(name));
  };
  const isExact = pair.split("\n").some((row) => namesFile(row) || namesSymbol(row));

  return ({ text: row, parent }) => {
    if (FRAMING_LINE.test(row)) return 0;
    // Cautions, the directory's title and its purpose.
    if (!parent && !/^(?:- |Files: |Other directories: )/.test(row)) return 100;
    const shared = new Set(findTerms(row).filter((term) => terms.has(term))).size;
    if (namesFile(row) || namesSymbol(row)) return 80;
    if (parent && namesFile(parent.text)) return 40 + shared;
    if (isExact) return 0;
    const base = parent ? 1 : 2;
    return row.startsWith("Files: ") ? 2.5 : base + shared;
  };
}
