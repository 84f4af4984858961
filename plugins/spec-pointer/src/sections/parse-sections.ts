/** One requirement of a spec, or one headed part of a spec that has no requirements. */
export interface Section {
  title: string;
  /** The line that it starts on, from 1. */
  line: number;
  text: string;
}

const HEADING = /^(#{1,6})[ \t]+(.*\S)/;
const REQUIREMENT_HEADING = /^(requirement\b|user story\b|需求\s*[\d:：]|用户故事\s*\d|要件\s*\d)/i;
/** Spec Kit writes a functional requirement as a list item. */
const REQUIREMENT_ITEM = /^[-*] +\**(N?FR-\d+\w?)\b/;
const FENCE = /^\s*(```|~~~)/;

/** The parts of a spec that a pointer can name. A requirement takes in its scenarios and criteria. */
export function parseSections(text: string): Section[] {
  const lines = text.split("\n");
  const starts: { title: string; index: number; depth: number; isRequirement: boolean }[] = [];
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    const mark = FENCE.exec(line)?.[1];
    if (mark && (fence === undefined || fence === mark)) fence = fence ? undefined : mark;
    if (fence) continue;
    const [, hashes, title = ""] = HEADING.exec(line) ?? [];
    const item = REQUIREMENT_ITEM.exec(line)?.[1];
    if (hashes) starts.push({ title, index, depth: hashes.length, isRequirement: REQUIREMENT_HEADING.test(title) });
    else if (item) starts.push({ title: item, index, depth: 7, isRequirement: true });
  }

  const hasRequirements = starts.some(({ isRequirement }) => isRequirement);
  const isChosen = ({ depth, isRequirement }: (typeof starts)[number]): boolean =>
    hasRequirements ? isRequirement : depth === 2 || depth === 3;
  return starts.flatMap((start, position) => {
    if (!isChosen(start)) return [];
    let next = starts[++position];
    while (next && next.depth > start.depth && !isChosen(next)) next = starts[++position];
    return [{ title: start.title, line: start.index + 1, text: lines.slice(start.index, next?.index).join("\n") }];
  });
}
