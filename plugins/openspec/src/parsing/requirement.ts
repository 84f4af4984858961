import {
  findHeading,
  hasText,
  joinLines,
  type Line,
  parseSections,
  type Section,
  splitAt,
  withoutClosingHashes,
} from "./markdown.ts";

/** A `### Requirement:` heading and all that follows it, which is what archive adds, replaces and removes. */
export interface RequirementBlock {
  name: string;
  line: Line;
  body: Line[];
}

/** A requirement as `show` prints it. */
export interface Requirement {
  text: string;
  scenarios: { rawText: string }[];
}

export interface Scenario {
  name: string;
  hasSteps: boolean;
}

export function requirementName(line: Line): string | undefined {
  const name = line.within ? undefined : /^###\s*Requirement:(.+)/is.exec(line.text)?.[1];
  return name === undefined ? undefined : withoutClosingHashes(name);
}

/** The requirements of one `##` section, and the lines before the first. */
export function parseBlocks(lines: Line[]): { lead: Line[]; blocks: RequirementBlock[] } {
  const { lead, parts } = splitAt(lines, requirementName);
  return { lead, blocks: parts.map(({ label, line, body }) => ({ name: label, line, body })) };
}

export function blockText(block: RequirementBlock): string {
  return joinLines([block.line, ...block.body]).trimEnd();
}

/** What two names share when they differ only in letter case or spacing. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/\s+/g, " ");
}

/** The prose before the first heading. Lines such as `**ID**: R-1` count only where there is nothing else. */
export function findStatement(body: Line[]): string {
  const end = body.findIndex(findHeading);
  const lines = (end < 0 ? body : body.slice(0, end))
    .filter((line) => line.within !== "fence")
    .map((line) => line.text.trim())
    .filter(Boolean);
  const prose = lines.filter((line) => !/^\*\*[^*]+\*\*:/.test(line));
  return (prose.length > 0 ? prose : lines).join("\n");
}

export function isNormative(text: string): boolean {
  return /\b(SHALL|MUST)\b/.test(text);
}

/** Every `####` heading of a block, with or without the word "Scenario". */
export function findScenarios(block: RequirementBlock): Scenario[] {
  const { parts } = splitAt(block.body, (line) => {
    const heading = findHeading(line);
    return heading && heading.level <= 4 ? heading.title : undefined;
  });
  return parts
    .filter(({ line }) => line.text.startsWith("####"))
    .map(({ label, body }) => ({
      name: withoutClosingHashes(label).replace(/^Scenario:\s*/i, ""),
      hasSteps: hasText(body),
    }));
}

/** The names of the scenarios that replacing `current` with `next` would lose. Repeated names are counted. */
export function lostScenarios(current: RequirementBlock, next: RequirementBlock): string[] {
  const kept = new Map<string, number>();
  for (const { name } of findScenarios(next)) kept.set(name, (kept.get(name) ?? 0) + 1);
  return findScenarios(current).flatMap(({ name }) => {
    const left = kept.get(name) ?? 0;
    kept.set(name, left - 1);
    return left > 0 ? [] : [name];
  });
}

export function requirementOfSection(section: Pick<Section, "title" | "body" | "children">): Requirement {
  return {
    text: findStatement(section.body) || section.title,
    scenarios: section.children
      .filter((child) => hasText(child.body))
      .map((child) => ({ rawText: joinLines(child.body).trim() })),
  };
}

export function requirementOfBlock(block: RequirementBlock): Requirement {
  const title = block.line.text.slice("###".length).trim();
  const [section] = parseSections([{ text: `### ${title}`, number: block.line.number }, ...block.body]);
  return section ? requirementOfSection(section) : { text: title, scenarios: [] };
}
