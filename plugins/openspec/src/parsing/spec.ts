import { chapterTitle, findSection, hasText, type Line, parseSections, type Section } from "./markdown.ts";
import { parseBlocks, type RequirementBlock } from "./requirement.ts";

/** A main spec as it is shown: each heading directly under Requirements counts as a requirement. */
export type Outline = { purpose: Section; requirements: Section } | { missing: "Purpose" | "Requirements" };

/** A main spec as archive edits it: the `## Requirements` section, and what lies around it. */
export interface SpecLayout {
  before: Line[];
  heading: Line | undefined;
  lead: Line[];
  blocks: RequirementBlock[];
  after: Line[];
}

/** A purpose shorter than this many characters draws a warning. */
export const MIN_PURPOSE_LENGTH = 50;

export function parseOutline(lines: Line[]): Outline {
  const sections = parseSections(lines);
  const purpose = findSection(sections, "purpose");
  if (!purpose || !hasText(purpose.body)) return { missing: "Purpose" };
  const requirements = findSection(sections, "requirements");
  return requirements ? { purpose, requirements } : { missing: "Requirements" };
}

export function parseLayout(lines: Line[]): SpecLayout {
  const start = lines.findIndex((line) => chapterTitle(line)?.toLowerCase() === "requirements");
  if (start < 0) return { before: lines, heading: undefined, lead: [], blocks: [], after: [] };
  const next = lines.findIndex((line, index) => index > start && chapterTitle(line) !== undefined);
  const end = next < 0 ? lines.length : next;
  const { lead, blocks } = parseBlocks(lines.slice(start + 1, end));
  return { before: lines.slice(0, start), heading: lines[start], lead, blocks, after: lines.slice(end) };
}

// OpenSpec's validator looks for these words too, so they are part of the format.
export const PLACEHOLDER_PURPOSE: RegExp =
  /TBD - created by archiving change .{1,255}\. Update Purpose after archive\./;

export function placeholderPurpose(change: string): string {
  return `TBD - created by archiving change ${change}. Update Purpose after archive.`;
}
