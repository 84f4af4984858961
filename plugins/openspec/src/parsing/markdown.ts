export interface Line {
  text: string;
  /** Counted from 1. */
  number: number;
  /** A heading inside a code fence or an HTML comment is only text. */
  within?: "fence" | "comment";
}

export interface Heading {
  level: number;
  title: string;
  line: Line;
}

export interface Section extends Heading {
  /** Every line up to the next heading of this level or a higher one. */
  body: Line[];
  children: Section[];
}

const FENCE = /^\s*(`{3,}|~{3,})(.*)/s;

/** Splits a text with LF line ends. An open fence runs to the end; a comment that never closes is not one. */
export function parseLines(text: string): Line[] {
  const texts = text.split("\n");
  const lastCommentEnd = texts.findLastIndex((line) => line.includes("-->"));
  let fence: string | undefined;
  let inComment = false;
  return texts.map((line, index): Line => {
    const number = index + 1;
    if (inComment) {
      inComment = !line.includes("-->");
      return { text: line, number, within: "comment" };
    }
    const [, marker, rest] = FENCE.exec(line) ?? [];
    if (fence || marker) {
      if (!fence) fence = marker;
      else if (marker?.startsWith(fence) && !rest?.trim()) fence = undefined;
      return { text: line, number, within: "fence" };
    }
    if (index > lastCommentEnd || !/^ {0,3}<!--/.test(line)) return { text: line, number };
    inComment = !line.includes("-->");
    return { text: line, number, within: "comment" };
  });
}

export function findHeading(line: Line): Heading | undefined {
  if (line.within || line.text[0] !== "#") return undefined;
  const [, hashes, title] = /^(#{1,6})\s(.+)/s.exec(line.text) ?? [];
  return hashes && title ? { level: hashes.length, title: title.trim(), line } : undefined;
}

/** The tree of headings. */
export function parseSections(lines: Line[]): Section[] {
  const top: Section[] = [];
  const open: Section[] = [];
  for (const line of lines) {
    const heading = findHeading(line);
    while (heading && (open.at(-1)?.level ?? 0) >= heading.level) open.pop();
    for (const section of open) section.body.push(line);
    if (!heading) continue;
    const section: Section = { level: heading.level, title: heading.title, line, body: [], children: [] };
    (open.at(-1)?.children ?? top).push(section);
    open.push(section);
  }
  return top;
}

/** The first section with this title, at any depth and in any letter case. */
export function findSection(sections: Section[], title: string): Section | undefined {
  for (const section of sections) {
    const found = section.title.toLowerCase() === title ? section : findSection(section.children, title);
    if (found) return found;
  }
  return undefined;
}

/** Cuts `lines` before each line for which `labelOf` gives a label. `lead` is what precedes the first. */
export function splitAt(
  lines: Line[],
  labelOf: (line: Line) => string | undefined,
): { lead: Line[]; parts: { label: string; line: Line; body: Line[] }[] } {
  const lead: Line[] = [];
  const parts: { label: string; line: Line; body: Line[] }[] = [];
  for (const line of lines) {
    const label = labelOf(line);
    if (label === undefined) (parts.at(-1)?.body ?? lead).push(line);
    else parts.push({ label, line, body: [] });
  }
  return { lead, parts };
}

/** The title of a `##` heading, the level at which specs and deltas are divided. */
export function chapterTitle(line: Line): string | undefined {
  const heading = findHeading(line);
  return heading?.level === 2 ? heading.title : undefined;
}

export function joinLines(lines: Line[]): string {
  return lines.map((line) => line.text).join("\n");
}

export function hasText(lines: Line[]): boolean {
  return lines.some((line) => line.text.trim() !== "");
}

/** A title without the hashes that may close a heading. */
export function withoutClosingHashes(title: string): string {
  const trimmed = title.trim();
  return trimmed.endsWith("#") ? trimmed.replace(/[ \t]#+$/, "").trim() : trimmed;
}
