import { dirname } from "node:path";
import { isWithin } from "@cuecard/files";
import { mentionPaths } from "../analysis/mentions.ts";
import { isKnown, knownStart } from "../analysis/unknowns.ts";
import { expandBraces } from "../patterns/braces.ts";
import { glob } from "../patterns/glob.ts";
import { quotePattern } from "../patterns/pattern.ts";
import type { Call } from "../programs/call.ts";
import { isListed } from "../programs/options.ts";
import type { Value } from "./library-calls.ts";

const GLOBS = "glob iglob globSync globby globbySync bsd_glob";
const LISTS =
  "listdir scandir iterdir readdir readdirSync readDir readDirSync opendirSync each_child DirectoryIterator";
const WALKS = "walk fwalk walkSync RecursiveDirectoryIterator";

/**
 * The globs that stand for the files which a library call lists; none for any other call.
 * `receiver` is the value before the dot.
 */
export function describeListing(callee: Value, args: Value[], receiver: Value | undefined): string[] {
  const { name = "", owner = "" } = callee;
  const first = args[0]?.text;
  // A directory that is not known is most often the working directory.
  const inside = (directory: string | undefined, pattern: string): string[] => {
    const known = directory !== undefined && isKnown(directory) ? directory : ".";
    return [`${quotePattern(known)}/${pattern}`];
  };
  const pattern = first !== undefined && isKnown(first) ? first : "*";

  if (name === "rglob") return inside(receiver?.text, `**/${pattern}`);
  if (isListed(name, GLOBS)) {
    if (receiver?.isPath) return inside(receiver.text, pattern);
    const base = args.find(({ keyword }) => keyword === "root_dir" || keyword === "base");
    if (base) return inside(base.text, pattern);
    const patterns = (args[0]?.items ?? args.slice(0, 1)).map(({ text }) => text ?? "**");
    return patterns.map((text) => text.replace(/\ufdd0\d+\ufdd1/g, "**"));
  }

  const directory = receiver?.isPath ? receiver.text : first;
  if (isListed(name, WALKS) && owner !== "ast") return inside(directory, "**");
  if (name === "find" && owner === "Find") return inside(directory, "**");
  const listsNames = isListed(name, LISTS) || (owner === "Dir" && isListed(name, "entries children foreach"));
  // A script may list each directory that it finds, or ask for a recursive listing.
  return listsNames ? inside(directory, "**") : [];
}

/**
 * A script that lists files, and changes a path that could not be followed, is taken to change what it lists.
 * `targets` are those paths. One that starts with a known directory stands only for the files under it.
 */
export function mentionListedFiles(call: Call, globs: string[], targets: string[]): void {
  if (globs.length === 0 || targets.length === 0) return;
  const starts = [...new Set(targets.map(knownStart))];
  const directories = starts.map((start) => call.resolve(dirname(`${start}x`)));
  const isReached = (path: string): boolean =>
    starts.includes("") || directories.some((directory) => isWithin(directory, call.resolve(knownStart(path))));

  const patterns = [...new Set(globs)].flatMap((pattern) => expandBraces(pattern, call.analysis.budget));
  const listed = patterns.flatMap((pattern) => glob(pattern, call, true));
  mentionPaths(call.analysis, call.knownCwd, listed.filter(isReached));
}
