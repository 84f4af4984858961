import { structuredPatch } from "diff";
import { type Delta, nameBefore } from "../parsing/delta.ts";
import { parseLines } from "../parsing/markdown.ts";
import { blockText, foldName, type RequirementBlock } from "../parsing/requirement.ts";
import { parseLayout } from "../parsing/spec.ts";

export interface Comparison {
  diff?: string;
  warning?: string;
}

/** A MODIFIED requirement as a unified diff against the one that it replaces. */
export function compareRequirement(delta: Delta, block: RequirementBlock, mainSpec: string | undefined): Comparison {
  if (mainSpec === undefined) return { warning: `There is no main spec to compare "${block.name}" with.` };
  const { blocks } = parseLayout(parseLines(mainSpec));
  const name = nameBefore(delta, block.name);
  const exact = blocks.find((old) => old.name === name);
  const old = exact ?? blocks.find((other) => foldName(other.name) === foldName(name));
  if (!old) return { warning: `The main spec has no requirement "${name}".` };
  const { hunks } = structuredPatch("", "", `${blockText(old)}\n`, `${blockText(block)}\n`);
  const diff = hunks
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines])
    .join("\n")
    .trimEnd();
  return exact
    ? { diff }
    : { diff, warning: `The main spec spells it "${old.name}", and archive needs an exact match.` };
}
