import type { FileAccess } from "../analysis/file-access.ts";
import { isKnown } from "../analysis/unknowns.ts";
import { hasWildcard, Pattern, unquotePattern } from "./pattern.ts";

const MAX_WALKED = 5000;

/** The existing paths that a pattern matches, spelled as it spells them. `**` crosses directories, up to a limit. */
export function glob(pattern: string, files: FileAccess, matchesHidden = false): string[] {
  if (!isKnown(pattern) || !isKnown(files.cwd)) return [];
  const { disk, budget, unknowns } = files.analysis;
  const parts = pattern.split("/");
  const rest: string[] = [];
  let paths = [""];
  for (const [index, part] of parts.entries()) {
    const slash = index < parts.length - 1 ? "/" : "";
    const isVisible = (name: string): boolean => matchesHidden || !name.startsWith(".") || part.startsWith(".");
    const matcher = hasWildcard(part) ? new Pattern(part, budget) : undefined;
    paths = paths.flatMap((prefix) => {
      if (!matcher) return [prefix + unquotePattern(part) + slash];
      const directory = files.resolve(prefix || ".");
      if (part !== "**") {
        const entries = disk.list(directory).filter(({ kind }) => !slash || kind !== "file");
        return entries.flatMap(({ name }) => (isVisible(name) && matcher.matches(name) ? [prefix + name + slash] : []));
      }
      const found = slash ? [prefix] : [];
      const unfinished = disk.walk(directory, MAX_WALKED, (path, { name, kind }) => {
        if (isVisible(name) && (!slash || kind === "directory")) found.push(prefix + path + slash);
        return isVisible(name);
      });
      rest.push(...unknowns.addUnlisted(prefix || ".", unfinished, parts.at(-1)));
      return found;
    });
  }
  const existing = hasWildcard(parts.at(-1) ?? "") ? paths : paths.filter((path) => files.exists(path));
  return [...existing, ...rest];
}
