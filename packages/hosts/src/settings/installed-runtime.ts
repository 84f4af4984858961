import type { Installer, InstallOptions } from "../installer.ts";

const PLACEHOLDER = "RUNTIME";
const CONTEXT_LENGTH = 4;

/** Every entry that `init` has written for these options, today's first. */
export function listKnownEntries(installer: Installer, options: InstallOptions): string[] {
  return [installer.entryFor(options), ...(installer.earlierEntriesFor?.(options) ?? [])];
}

/** The built file that a host's entries run, relative to the worktree's root. Undefined where they run none. */
export function installedRuntime(installer: Installer, root: string): string | undefined {
  const templates = listKnownEntries(installer, { runtime: PLACEHOLDER });
  const plain = listKnownEntries(installer, {});
  for (const entry of installer.entries(root).filter((each) => !plain.includes(each))) {
    const guesses = templates.flatMap((template) => listWordsInPlace(entry, template)).flatMap(listUnquoted);
    const runtime = guesses.find((guess) => listKnownEntries(installer, { runtime: guess }).includes(entry));
    if (runtime !== undefined) return runtime;
  }
  return undefined;
}

/** The parts of `entry` that stand between the same characters as a placeholder does in `template`. */
function listWordsInPlace(entry: string, template: string): string[] {
  return listOffsets(template, PLACEHOLDER).flatMap((offset) => {
    const before = template.slice(Math.max(0, offset - CONTEXT_LENGTH), offset);
    const after = template.slice(offset + PLACEHOLDER.length).slice(0, CONTEXT_LENGTH);
    const starts = listOffsets(entry, before).map((start) => start + before.length);
    const ends = listOffsets(entry, after);
    return starts.flatMap((start) => ends.filter((end) => end > start).map((end) => entry.slice(start, end)));
  });
}

/** No entry of cuecard's has more, and someone else's long command must not take for ever. */
const MOST_OFFSETS = 8;

function listOffsets(text: string, part: string): number[] {
  if (part === "") return [0, text.length];
  const offsets: number[] = [];
  for (let at = text.indexOf(part); at >= 0 && offsets.length < MOST_OFFSETS; at = text.indexOf(part, at + 1)) {
    offsets.push(at);
  }
  return offsets;
}

/** A name is quoted for a shell or for JavaScript, and some entries are quoted once more as a whole. */
function listUnquoted(word: string): string[] {
  const layers = [word, word.replaceAll("'\\''", "'")];
  return layers.flatMap((each) => [each.replace(/'([^']*)'|\\(.)/g, "$1$2"), unescapeString(each)]);
}

/** The text of a JavaScript string, given without its quotes. */
export function unescapeString(source: string): string {
  try {
    return JSON.parse(`"${source.replace(/\\(.)|"/g, (all, char) => (char === "'" ? char : char ? all : '\\"'))}"`);
  } catch {
    return source;
  }
}
