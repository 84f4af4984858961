import type { Installer } from "../installer.ts";

const PLACEHOLDER = "RUNTIME";

const unescaped = (text: string): string => text.replaceAll("'\\''", "'");
const unquoted = (word: string): string => (word.startsWith("'") ? unescaped(word.slice(1, -1)) : word);

/** The built file that a host's entries run, relative to the worktree's root. Undefined where they run none. */
export function installedRuntime({ entries, entryFor }: Installer, root: string): string | undefined {
  const [before = "", after = ""] = entryFor({ runtime: PLACEHOLDER }).split(PLACEHOLDER);
  return entries(root).flatMap((entry) => {
    const word = entry.slice(before.length, -after.length);
    // Codex's entry is quoted once more as a whole.
    return [word, unescaped(word)].map(unquoted).filter((runtime) => entryFor({ runtime }) === entry);
  })[0];
}
