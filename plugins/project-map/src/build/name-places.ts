import { isDistinctive } from "../names.ts";
import type { Definition, FileFacts } from "../parse/facts.ts";
import { nameOf } from "../paths.ts";
import type { Edit } from "./changes.ts";
import type { Directory } from "./directories.ts";

/** A name that lies in more directories than this points nowhere. */
const MAX_PLACES = 8;

/** Whether a prompt could mean this definition by its name alone. */
function isFindable({ name, owner, hidden }: Definition): boolean {
  return (!owner && !hidden) || isDistinctive(name);
}

/** The names that an edit put into its file, or took out. */
export function namesMovedBy({ before, after }: Edit): string[] {
  const namesOf = ({ definitions = [] }: FileFacts): Set<string> =>
    new Set(definitions.filter(isFindable).map(({ name }) => name));
  const [earlier, later] = [namesOf(before), namesOf(after)];
  return [...earlier, ...later].filter((name) => earlier.has(name) !== later.has(name));
}

/** The directories that hold each definition, file name and directory name; or only the definitions named in `only`. */
export function placesOfNames(directories: Directory[], only?: Set<string>): [string, string[]][] {
  const places = new Map<string, string[]>();
  const add = (name: string, path: string): void => {
    const known = places.get(name);
    if (!known) places.set(name, [path]);
    else if (known.length <= MAX_PLACES && known.at(-1) !== path) known.push(path);
  };
  for (const { path, files } of directories) {
    if (!only && path !== ".") add(`${nameOf(path).toLowerCase()}/`, path);
    for (const { facts } of files) {
      // Only with a dot, so that no file's name is also a definition's.
      if (!only && nameOf(facts.path).includes(".")) add(nameOf(facts.path).toLowerCase(), path);
      if (!facts.definitions) continue;
      for (const each of facts.definitions)
        if ((!only || only.has(each.name)) && isFindable(each)) add(each.name, path);
    }
  }
  return [...places].filter(([, known]) => known.length <= MAX_PLACES);
}
