import { oneLine } from "@cuecard/core";
import type { FileFacts } from "../parse/facts.ts";
import { isTest } from "../parse/languages.ts";
import { below, compareText, isDotted, nameOf } from "../paths.ts";
import { countOf, printable } from "../text.ts";
import type { Allowance } from "./allowance.ts";
import { type Directory, describerOf } from "./directories.ts";

/** The shares of the room that each part may take, counted from the start of the pair. */
const SHARES = {
  root: { children: 0.35, nested: 0.55, files: 0.65 },
  other: { children: 0.5, nested: 0, files: 0.75 },
};
/** A nested directory earns a line in the root's index with this share of the whole score. */
const NOTABLE_SHARE = 0.004;
const NAMES_A_LINE = 3;

export interface Rendered {
  text: string;
  /** The files whose content the text speaks of. */
  quoted: FileFacts[];
}

/** The routing half of a pair: what is here, and which subdirectory holds what. */
export function renderIndex(directory: Directory, room: Allowance): Rendered {
  const { path, files } = directory;
  const purpose = describerOf(directory)?.purpose;
  const total = room.left;
  const shares = path === "." ? SHARES.root : SHARES.other;
  const lines = [`Index of ${printable(path)}/ (${countOf(directory.fileCount, "file")})`];
  if (purpose) lines.push(purpose);
  room.spend(lines.join("\n"));

  const shown = new Map<Directory, string>();
  const show = (child: Directory, share: number): boolean => {
    const line = lineOf(child, path);
    const fits = room.spend(line, total * (1 - share));
    if (fits) shown.set(child, line);
    return fits;
  };
  const children = directory.children.map(passThrough);
  // Editors' and tools' folders are known by their names.
  const described = children.filter((child) => !isDotted(below(path, child.path)));
  for (const child of described) if (!show(child, shares.children)) break;
  const unshown = children
    .filter((child) => !shown.has(child))
    .map((child) => `${printable(below(path, child.path))}/`);
  const others = room.list(unshown, total * (0.9 - shares.children));
  if (shares.nested > 0)
    showNested([...shown.keys()], directory.score * NOTABLE_SHARE, (child) => show(child, shares.nested));

  lines.push(...[...shown.values()].sort(compareText));
  if (others) lines.push(`Other directories: ${others}`);
  const names = files.map(({ facts }) => printable(nameOf(facts.path)));
  const reserve = Math.max(total * (1 - shares.files), room.left - total * 0.2);
  if (names.length > 0) lines.push(`Files: ${room.list(names, reserve)}`);
  const quoted = [describerOf(directory), ...[...shown.keys()].map(speakerFor)].filter((facts) => facts !== undefined);
  return { text: lines.join("\n"), quoted };
}

/** Goes down from the directories shown, always to the best that is left, and never among tests. */
function showNested(shown: Directory[], leastScore: number, show: (directory: Directory) => boolean): void {
  const notableIn = (parent: Directory): Directory[] => {
    if (isTest(`${parent.path}/`)) return [];
    const notable = parent.children.filter(({ score }) => score >= leastScore).map(passThrough);
    return notable.flatMap((child) => (child === sourceOf(parent) ? notableIn(child) : child));
  };
  const candidates = shown.flatMap(notableIn);
  for (;;) {
    const best = candidates.sort((left, right) => right.score - left.score).shift();
    if (!best || !show(best)) return;
    candidates.push(...notableIn(best));
  }
}

/** `src/main/java` is one step for a reader. */
function passThrough(directory: Directory): Directory {
  const [only, second] = directory.children;
  return only && !second && directory.files.length === 0 ? passThrough(only) : directory;
}

function lineOf(directory: Directory, from: string): string {
  const holds = speakerFor(directory)?.purpose ?? bestIn(directory).join(", ");
  return `- ${printable(below(from, directory.path))}/ (${directory.fileCount}): ${oneLine(holds, 90)}`;
}

/** A package is what its `src` holds. */
function sourceOf({ children }: Directory): Directory | undefined {
  return children.find(({ path }) => nameOf(path) === "src");
}

function speakerFor(directory: Directory): FileFacts | undefined {
  const source = sourceOf(directory);
  return describerOf(directory) ?? (source && describerOf(source));
}

function bestIn(directory: Directory): string[] {
  const source = sourceOf(directory);
  const entries = (source ? [directory, source] : [directory]).flatMap(({ files, children }) => [
    ...files.slice(0, NAMES_A_LINE).map(({ facts, score }) => ({ name: facts.path, score })),
    ...children
      .slice(0, NAMES_A_LINE)
      .filter((child) => child !== source)
      .map(({ path, score }) => ({ name: `${path}/`, score })),
  ]);
  return entries
    .sort((left, right) => right.score - left.score)
    .slice(0, NAMES_A_LINE)
    .map(({ name }) => below(directory.path, name));
}
