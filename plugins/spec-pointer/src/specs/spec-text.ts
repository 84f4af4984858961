import { readTextFile } from "@cuecard/files";

/** A spec's text. Throws an error whose message names the file and the cause. */
export function readSpecText(root: string, path: string): string {
  const text = readTextFile(`${root}/${path}`);
  if (text === undefined) throw new Error(`${path} is a link to nothing.`);
  if (text.includes("\0")) throw new Error(`${path} is not a text file.`);
  // Text that was pasted from a web page has no-break spaces, also inside a task's `[ ]`.
  return text.replaceAll("\u00a0", " ");
}

/** A spec's text, or none where it cannot be read. `doctor` names the specs that cannot. */
export function readTextOrNothing(root: string, path: string): string {
  try {
    return readSpecText(root, path);
  } catch {
    return "";
  }
}
