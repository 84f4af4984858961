import { chapterTitle, findHeading, type Line, parseLines, splitAt, withoutClosingHashes } from "./markdown.ts";
import { parseBlocks, type RequirementBlock, requirementName } from "./requirement.ts";

const OPERATIONS = ["ADDED", "MODIFIED", "REMOVED", "RENAMED"] as const;
export type Operation = (typeof OPERATIONS)[number];

export interface Rename {
  from: string;
  to: string;
  line: Line;
}

/** What one `specs/<id>/spec.md` of a change does to the main spec of that id. */
export interface Delta {
  /** The operations that have a heading, even with nothing under it. */
  operations: Operation[];
  added: RequirementBlock[];
  modified: RequirementBlock[];
  removed: RequirementBlock[];
  renamed: Rename[];
  /** FROM lines with no TO, and the reverse. */
  halfRenames: { side: string; name: string; line: Line }[];
  /** Requirements outside every operation's section, which are never applied. */
  orphans: RequirementBlock[];
  /** `###` headings under ADDED or MODIFIED that name no requirement. */
  strayHeadings: Line[];
  /** What precedes the first requirement under ADDED or MODIFIED, which is never applied. */
  leads: Line[];
  /** The `## Purpose` section, which a new spec takes over. */
  purpose: Line[];
}

export function parseDelta(text: string): Delta {
  const { lead, parts } = splitAt(parseLines(text), chapterTitle);
  const operationOf = (title: string): Operation | undefined =>
    OPERATIONS.find((operation) => title.toUpperCase() === `${operation} REQUIREMENTS`);
  const bodies = (operation: Operation | undefined): Line[][] =>
    parts.filter(({ label }) => operationOf(label) === operation).map(({ body }) => body);
  const blocksIn = (sections: Line[][]): RequirementBlock[] => sections.flatMap((body) => parseBlocks(body).blocks);
  const written = [...bodies("ADDED"), ...bodies("MODIFIED")];
  const renames = bodies("RENAMED").map(parseRenames);
  return {
    operations: OPERATIONS.filter((operation) => bodies(operation).length > 0),
    added: blocksIn(bodies("ADDED")),
    modified: blocksIn(bodies("MODIFIED")),
    removed: bodies("REMOVED").flatMap(parseRemovals),
    renamed: renames.flatMap(({ renamed }) => renamed),
    halfRenames: renames.flatMap(({ halfRenames }) => halfRenames),
    orphans: blocksIn([lead, ...bodies(undefined)]),
    strayHeadings: written
      .flat()
      .filter((line) => findHeading(line)?.level === 3 && requirementName(line) === undefined)
      .sort((a, b) => a.number - b.number),
    leads: written.flatMap((body) => parseBlocks(body).lead),
    purpose: parts.find(({ label }) => label.toLowerCase() === "purpose")?.body ?? [],
  };
}

export function entryCount(delta: Delta): number {
  return delta.added.length + delta.modified.length + delta.removed.length + delta.renamed.length;
}

/** The name that a requirement had before this delta's renames. */
export function nameBefore(delta: Delta, name: string): string {
  return delta.renamed.reduceRight((current, { from, to }) => (to === current ? from : current), name);
}

/** A requirement's heading quoted in a list item, with or without backticks. */
function quotedName(text: string): string | undefined {
  const name = /^`?###\s*Requirement:(.+)/.exec(text.trim())?.[1]?.replace(/`$/, "");
  return name ? withoutClosingHashes(name) : undefined;
}

/** A removal is a requirement's heading, or a bullet that quotes one. */
function parseRemovals(lines: Line[]): RequirementBlock[] {
  const bullets = lines.flatMap((line) => {
    const name = line.within ? undefined : quotedName(/^\s*[-*+](.*)/.exec(line.text)?.[1] ?? "");
    return name ? [{ name, line: { text: `### Requirement: ${name}`, number: line.number }, body: [] }] : [];
  });
  return [...parseBlocks(lines).blocks, ...bullets].sort((a, b) => a.line.number - b.line.number);
}

function parseRenames(lines: Line[]): Pick<Delta, "renamed" | "halfRenames"> {
  const renamed: Rename[] = [];
  const halfRenames: Delta["halfRenames"] = [];
  for (const line of lines) {
    const [, side, rest = ""] = /^(?:[-*+]\s*)?(FROM|TO):(.*)/.exec(line.text.trimStart()) ?? [];
    const name = quotedName(rest);
    if (line.within || !side || !name) continue;
    const last = halfRenames.at(-1);
    const isOpen = last?.side === "FROM" && last.line.number > (renamed.at(-1)?.line.number ?? 0);
    if (side === "TO" && isOpen) {
      halfRenames.pop();
      renamed.push({ from: last.name, to: name, line: last.line });
    } else halfRenames.push({ side, name, line });
  }
  return { renamed, halfRenames };
}
