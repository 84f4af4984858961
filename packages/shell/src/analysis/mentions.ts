import { dirname, isAbsolute, resolve } from "node:path";
import type { Analysis } from "./analysis.ts";
import { isKnown, knownEnd, knownStart } from "./unknowns.ts";

const MAX_LIKELY = 1000;
const MAX_UNLIKELY = 100;
const MAX_GUESSES = 2000;
const MAX_PATH_LENGTH = 1024;
const WORD = /[^\s"'`;&|<>(){}[\],=:]+/g;

/** Records the paths that a path with an unknown in it may turn out to be. */
export function mentionUnknownPath(analysis: Analysis, cwd: string, path: string): void {
  const { disk, unknowns, mentions } = analysis;
  if (path.length > MAX_PATH_LENGTH) return;
  mentions.add(resolve(cwd, unknowns.show(path)));
  // `$ROOT/vault/a.txt`: the unknown part is often the project itself.
  const end = knownEnd(path);
  const mayBeProject = knownStart(path) === "" || analysis.cwd.startsWith(resolve(cwd, knownStart(path)));
  if (mayBeProject && end.length > 1 && end.startsWith("/")) mentions.add(resolve(analysis.cwd, `.${end}`));
  for (const candidate of unknowns.candidates(path, MAX_GUESSES)) {
    // A guess may come from a file's content, so only what is plainly a path is let out.
    const absolute = resolve(cwd, candidate);
    if (disk.exists(absolute) || (candidate.includes("/") && disk.isDirectory(dirname(absolute))))
      mentions.add(absolute);
  }
}

/** Records every path that text of unknown meaning may name: the whole of it, and each word. */
export function mentionText(analysis: Analysis, cwd: string, text: string): void {
  if (text.length < MAX_PATH_LENGTH && !text.includes("\n")) mentionWord(analysis, cwd, text);
  const words = new Set(text.match(WORD));
  // Each mention costs its consumers system calls, so long text gives up the words that lead nowhere on the disk.
  const names = words.size > MAX_UNLIKELY ? new Set(namesIn(analysis, cwd)) : undefined;
  for (const word of words) {
    const isLikely = !names || names.has(word.split("/", 1)[0] ?? "") || word.startsWith(".") || word.startsWith(cwd);
    const limit = isLikely ? MAX_LIKELY : /[./]/.test(word) ? MAX_UNLIKELY : 0;
    if (analysis.mentions.size < limit && word.length < MAX_PATH_LENGTH) mentionWord(analysis, cwd, word);
  }
}

function mentionWord(analysis: Analysis, cwd: string, word: string): void {
  const path = word.replace(/^(--?[\w-]+=|-[a-zA-Z](?=.*[./])|@|[a-zA-Z_]\w*=)/, "");
  if (path === "" || path.startsWith("-") || path.includes("\0") || /^\w+:\/\/|^\/\//.test(path)) return;
  if (!isKnown(path)) mentionUnknownPath(analysis, cwd, path);
  else analysis.mentions.add(isAbsolute(path) ? resolve(path) : resolve(cwd, path.replace(/^\$\w+\//, "")));
}

function namesIn(analysis: Analysis, directory: string): string[] {
  return analysis.disk.list(directory).map((entry) => entry.name);
}
