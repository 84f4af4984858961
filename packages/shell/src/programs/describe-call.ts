import { isAbsolute, resolve } from "node:path";
import type { Program } from "@cuecard/core";
import { isKnown, placeholdersIn } from "../analysis/unknowns.ts";
import type { Call } from "./call.ts";
import { isListed } from "./options.ts";

const MAX_GUESSES = 2000;

/** Programs that keep what they take away, in another place. */
const MOVERS =
  "mv gmv rename prename file-rename trash trash-put tar gtar bsdtar zip rsync robocopy Move-Item Rename-Item";
const COMPRESSORS = "gzip gunzip pigz bzip2 bunzip2 xz unxz lzma unlzma zstd unzstd";

/** What a finished call adds to its `argv` and effect: where it works, and what it takes away. */
export function describeCall(call: Call, argv: string[]): Partial<Program> {
  const details: Partial<Program> = isKnown(call.cwd) ? { cwd: call.cwd } : {};
  const unexpanded = argv.filter((word) => !isKnown(word));
  if (unexpanded.length > 0) details.unexpanded = unexpanded.map((word) => call.analysis.unknowns.show(word));
  if (call.removed.length === 0) return details;

  const known = call.removed.filter(isKnown);
  if (isMove(call, argv)) return { ...details, moves: known };
  const guesses = call.removed.filter((path) => !isKnown(path)).map((path) => guessDeleted(call, path));
  const patterns = guesses.flatMap((guess) => guess.pattern ?? []);
  details.deletes = [...known, ...guesses.flatMap((guess) => guess.paths)];
  if (patterns.length > 0) details.mayDelete = patterns;
  return details;
}

function isMove(call: Call, argv: string[]): boolean {
  if (call.name === "rsync" && argv.some((word) => word.startsWith("--del"))) return false;
  if (call.name === "robocopy" && argv.some((word) => /^\/+(mir|purge)$/i.test(word))) return false;
  if (call.name.includes("]::")) return /::(move|replace)$/i.test(call.name);
  if (call.name === "git") return argv.includes("mv");
  if (call.inlineCode !== undefined) return !/rm|remove|unlink|delete/i.test(call.inlineCode);
  return isListed(call.name, MOVERS) || isListed(call.name, COMPRESSORS);
}

/** The files that a path with an unknown in it is likely to be, or else a pattern for all that it could be. */
function guessDeleted(call: Call, path: string): { paths: string[]; pattern?: string } {
  const { unknowns, disk } = call.analysis;
  // The rest of a search that was cut short still has to have the name that was searched for.
  const [name = "*"] = unknowns.findUnlisted(path)[0]?.names ?? [];
  const candidates = unknowns.candidates(path, MAX_GUESSES).map((candidate) => resolve(call.knownCwd, candidate));
  const paths = candidates.filter((candidate) => disk.exists(candidate) && !disk.isDirectory(candidate));
  // A lone ellipsis stands in for a list that is empty now.
  if (paths.length > 0 || unknowns.show(path) === "…") return { paths };
  const anything = name === "*" ? "*" : `*/${name.replaceAll("?", "*")}`;
  const pattern = placeholdersIn(path).reduce((text, placeholder) => text.replace(placeholder, anything), path);
  return { paths, pattern: isAbsolute(pattern) ? resolve(pattern) : resolve(call.knownCwd, pattern) };
}
