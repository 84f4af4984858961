import { chapterTitle, findHeading, type Line, splitAt } from "../parsing/markdown.ts";
import type { RequirementBlock } from "../parsing/requirement.ts";
import type { SpecLayout } from "../parsing/spec.ts";

/**
 * The first line of a spec that is neither its title, its Purpose nor plainly part of a requirement.
 * Deleting the spec would lose it although no delta removed it.
 */
export function firstUnclaimedLine({ before, lead, blocks, after }: SpecLayout): Line | undefined {
  const outside = [before, after].flatMap((lines) => {
    const { lead, parts } = splitAt(lines, chapterTitle);
    const others = parts.filter(({ label }) => label.toLowerCase() !== "purpose");
    return [...lead.filter((line) => findHeading(line)?.level !== 1), ...others.map(({ line }) => line)];
  });
  return [...outside, ...lead, ...blocks.flatMap(unclaimedIn)].find((line) => line.text.trim() !== "");
}

/** A requirement claims its statement, and the one list of steps below each scenario, but no table, quote or HTML. */
function unclaimedIn({ body }: RequirementBlock): Line[] {
  let place: "statement" | "scenario" | "steps" | "past" = "statement";
  return body.filter((line) => {
    if (line.within === "fence") return false;
    const heading = findHeading(line);
    if (heading) {
      place = "scenario";
      return heading.level !== 4;
    }
    if (line.text.trim() === "") {
      if (place === "steps") place = "past";
      return false;
    }
    if (place === "scenario" && /^\s*([-*+]|\d+[.)])\s/.test(line.text)) place = "steps";
    return (place !== "statement" && place !== "steps") || /^\s*[|><]/.test(line.text);
  });
}
