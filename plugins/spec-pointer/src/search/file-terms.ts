import { readTextFile } from "@cuecard/files";
import { countTerms, createTermReader, withoutFiller } from "./terms.ts";

const MAX_BYTES = 256 * 1024;
const START_LENGTH = 8000;
const MAX_TERMS = 60;
/** A word of a file's name says as much as this many in its text. */
const NAME_REPEATS = 6;

const KEYWORDS =
  /\b(async|await|class|const|def|else|end|export|false|fn|func|function|import|int|let|module|new|null|private|public|return|self|static|string|true|type|var|void)\b/g;

/** The terms that tell what a file is about, with their counts: those of its name, its directory and its start. */
export function readFileTerms(root: string, file: string): [term: string, count: number][] {
  const name = file
    .replace(/\.\w+$/, "")
    .split("/")
    .slice(-2)
    .join(" ");
  const text = `${name} `.repeat(NAME_REPEATS) + readStart(`${root}/${file}`).replace(KEYWORDS, " ");
  return countTerms(createTermReader()(withoutFiller(text)), MAX_TERMS);
}

function readStart(path: string): string {
  try {
    return readTextFile(path, MAX_BYTES)?.slice(0, START_LENGTH) ?? "";
  } catch {
    // A file that is too large, or cannot be read, is known by its name.
    return "";
  }
}
