import { below, isInside, nameOf, stemOf } from "../paths.ts";
import { printable } from "../text.ts";
import type { RankedFile } from "./rank.ts";

const MAX_DEPENDENCIES = 3;
const MAX_SHARED = 8;
/** With fewer files than this, saying a dependency once saves nothing. */
const FEWEST_SHARERS = 5;
const FILLER = /\b(?:the|an?|class|interface|enum|struct)\b|[^\p{L}\d]/gu;

/** A file's line in a pair: its name, its purpose, and what it depends on besides `shared`. */
export function headingOf(file: RankedFile, shared: string[]): string {
  const { path, purpose } = file.facts;
  const name = nameOf(path);
  const own = dependenciesOf(file).filter((each) => !shared.includes(each));
  const more = own.length > MAX_DEPENDENCIES ? ", …" : "";
  const uses = own.length > 0 ? ` (uses ${printable(own.slice(0, MAX_DEPENDENCIES).join(", "))}${more})` : "";
  return `- ${printable(name)}${purpose && ![name, stemOf(name)].some((each) => restates(purpose, each)) ? `: ${purpose}` : ""}${uses}`;
}

/** What more than half of the files depend on, most used first. */
export function sharedDependencies(files: RankedFile[]): string[] {
  if (files.length < FEWEST_SHARERS) return [];
  const users = new Map<string, number>();
  for (const each of files.flatMap(dependenciesOf)) users.set(each, (users.get(each) ?? 0) + 1);
  return [...users]
    .filter(([, count]) => count >= FEWEST_SHARERS && count > files.length / 2)
    .sort(([, left], [, right]) => right - left)
    .slice(0, MAX_SHARED)
    .map(([dependency]) => dependency);
}

function dependenciesOf({ directory, dependencies }: RankedFile): string[] {
  const inside = dependencies.inside.map((path) => (isInside(directory, path) ? `./${below(directory, path)}` : path));
  return [...inside, ...dependencies.outside];
}

/** Whether a comment only says the name again, as in "Class UserManager." */
function restates(purpose: string, name: string): boolean {
  return purpose.toLowerCase().replace(FILLER, "") === name.toLowerCase().replace(FILLER, "");
}
