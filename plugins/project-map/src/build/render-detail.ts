import type { Definition } from "../parse/facts.ts";
import { compareText } from "../paths.ts";
import { countOf, printable } from "../text.ts";
import type { Allowance } from "./allowance.ts";
import type { Directory } from "./directories.ts";
import type { RankedFile } from "./rank.ts";
import { rankDefinitions } from "./rank-definitions.ts";
import { headingOf, sharedDependencies } from "./render-heading.ts";
import type { Rendered } from "./render-index.ts";

const MAX_FILES = 40;
const MAX_DEFINITIONS_A_FILE = 12;
const MAX_KEY_FILES = 20;
/** Kept for the heading, and for the line that says what is left out. */
const CLOSING_TOKENS = 30;

/**
 * The detail half of a pair: each file's purpose, dependencies and main definitions, as far as there is room.
 * `keyFiles` lie further down, best first, and are named after the directory's own.
 */
export function renderDetail(directory: Directory, room: Allowance, keyFiles: RankedFile[]): Rendered {
  const title = `Detail of ${printable(directory.path)}/`;
  room.spend(title);
  const keyReserve = CLOSING_TOKENS + room.left * ownShare(directory);
  const named = keyFiles.slice(0, MAX_KEY_FILES).filter((file) => room.spend(keyLineOf(file), keyReserve));
  const telling = directory.files.filter(
    ({ facts }) => facts.definitions?.length || (facts.definitions && facts.purpose),
  );
  const shared = sharedDependencies(telling.slice(0, MAX_FILES));
  const lines = [title];
  const sharedLine = `Most files use ${printable(shared.join(", "))}`;
  if (shared.length > 0 && room.spend(sharedLine)) lines.push(sharedLine);
  const headingReserve = (room.left + CLOSING_TOKENS) / 2;
  const headings = new Map<RankedFile, string>();
  for (const file of telling.slice(0, MAX_FILES)) {
    const heading = headingOf(file, shared);
    if (!room.spend(heading, headingReserve)) break;
    headings.set(file, heading);
  }

  const chosen = chooseDefinitions([...headings.keys()], room);
  for (const [file, heading] of [...headings].sort(([, left], [, right]) => compareText(left, right))) {
    lines.push(heading, ...(file.facts.definitions ?? []).filter((each) => chosen.has(each)).map(lineOf));
  }
  const undescribed = telling.length - headings.size;
  if (undescribed > 0) lines.push(`Partial: ${countOf(undescribed, "less used file")} not described.`);

  if (named.length > 0) lines.push("Most used files below:", ...named.map(keyLineOf));
  if (lines.length === 1) lines.push("No definitions here.");
  return { text: lines.join("\n"), quoted: [...headings.keys(), ...named].map(({ facts }) => facts) };
}

/** How much of the room is kept for the directory's own files: their share of the score, and never next to none. */
function ownShare({ files, score }: Directory): number {
  if (!files.some(({ facts }) => facts.definitions?.length)) return 0;
  return Math.min(0.8, Math.max(0.25, files.reduce((sum, file) => sum + file.score, 0) / score));
}

function chooseDefinitions(files: RankedFile[], room: Allowance): Set<Definition> {
  // Each further definition of one file is worth less, so that no file takes all the room.
  const candidates = files
    .flatMap((file) =>
      rankDefinitions(file, MAX_DEFINITIONS_A_FILE).map(({ definition, worth }, place) => ({
        file,
        definition,
        worth: (worth * file.standing) / (1 + place),
      })),
    )
    .sort((left, right) => right.worth - left.worth);
  const chosen = new Set<Definition>();
  const said = new Set<string>();
  for (const { file, definition } of candidates) {
    // Each branch of an `#if` may define the same thing.
    const identity = `${file.facts.path} ${definition.owner} ${definition.signature}`;
    if (said.has(identity)) continue;
    if (!room.spend(lineOf(definition), CLOSING_TOKENS)) break;
    said.add(identity);
    chosen.add(definition);
  }
  return chosen;
}

function lineOf({ owner, signature, line }: Definition): string {
  return `  - ${owner && !signature.startsWith("func (") ? `${owner}: ` : ""}${signature} (line ${line})`;
}

function keyLineOf(file: RankedFile): string {
  const names = new Set(rankDefinitions(file, 3).map(({ definition }) => definition.name));
  return `- ${printable(file.facts.path)}: ${[...names].join(", ")}`;
}
