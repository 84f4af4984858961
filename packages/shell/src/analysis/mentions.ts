import { dirname, isAbsolute } from "node:path";
import { isWithin } from "@cuecard/files";
import type { Analysis } from "./analysis.ts";
import { resolvePath, shortenList } from "./paths.ts";
import { isKnown, knownEnd, knownStart } from "./unknowns.ts";

const MAX_LIKELY = 1000;
const MAX_UNLIKELY = 100;
const MAX_GUESSES = 2000;
const MAX_PATH_LENGTH = 1024;
const WORD = /[^\s"'`;&|<>(){}[\],=:]+/g;

/** Records the paths that a path with an unknown in it may turn out to be. */
export function mentionUnknownPath(analysis: Analysis, cwd: string, path: string): void {
  const { unknowns, mentions } = analysis;
  if (path.length > MAX_PATH_LENGTH) return;
  mentions.add(resolvePath(cwd, unknowns.show(path)));
  // `$ROOT/vault/a.txt`: the unknown part is often the project itself.
  const end = knownEnd(path);
  const mayBeProject = knownStart(path) === "" || analysis.cwd.startsWith(resolvePath(cwd, knownStart(path)));
  if (mayBeProject && end.length > 1 && end.startsWith("/")) mentions.add(resolvePath(analysis.cwd, `.${end}`));
  mentionPaths(analysis, cwd, unknowns.candidates(path, MAX_GUESSES));
}

/** Records paths that may be changed. Those past a limit are recorded by their directories. */
export function mentionPaths(analysis: Analysis, cwd: string, paths: string[]): void {
  const { disk, mentions, budget } = analysis;
  const known = paths.filter(isKnown);
  // A guess may come from a file's content, so only what is plainly a path is let out.
  for (const path of known.slice(0, MAX_GUESSES)) {
    const absolute = resolvePath(cwd, path);
    if (disk.exists(absolute) || (path.includes("/") && disk.isDirectory(dirname(absolute)))) mentions.add(absolute);
  }

  const rest = known.slice(MAX_GUESSES);
  budget.spend(rest.length * 20);
  const places = shortenList(
    rest.map((path) => resolvePath(cwd, path)),
    cwd,
    MAX_UNLIKELY,
  );
  const existing = places.slice(0, MAX_GUESSES).filter((path) => disk.exists(path));
  analysis.addUnlistedWrites({ paths: places.length > MAX_GUESSES && existing.length > 0 ? [cwd] : existing });

  for (const path of paths) if (!isKnown(path)) addRestOfList(analysis, cwd, path);
}

/** Records the files that a list left out, unless the path leads elsewhere, as the destination of a copy does. */
function addRestOfList(analysis: Analysis, cwd: string, path: string): void {
  const directory = resolvePath(cwd, dirname(`${knownStart(path)}x`));
  for (const unlisted of analysis.unknowns.findUnlisted(path)) {
    analysis.addUnlistedWrites({ ...unlisted, paths: unlisted.paths.filter((each) => isWithin(directory, each)) });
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
  else
    analysis.mentions.add(isAbsolute(path) ? resolvePath(cwd, path) : resolvePath(cwd, path.replace(/^\$\w+\//, "")));
}

function namesIn(analysis: Analysis, directory: string): string[] {
  return analysis.disk.list(directory).map((entry) => entry.name);
}
