import type { Delta } from "../parsing/delta.ts";
import { findHeading, joinLines, type Line, parseLines } from "../parsing/markdown.ts";
import { blockText, findScenarios, type RequirementBlock } from "../parsing/requirement.ts";
import { MIN_PURPOSE_LENGTH, parseLayout, parseOutline, placeholderPurpose } from "../parsing/spec.ts";
import { describeOrphan } from "../validation/delta.ts";
import { layoutIssues } from "../validation/spec.ts";
import { type Applied, applyDelta } from "./apply-delta.ts";

export interface Merged extends Applied {
  /** The main spec afterwards. */
  text: string;
  /** Whatever was written in the delta or the spec and does not reach the result. */
  warnings: string[];
}

export interface MergeInput {
  change: string;
  id: string;
  delta: Delta;
  mainSpec: string | undefined;
}

export function mergeDelta({ change, id, delta, mainSpec }: MergeInput): Merged | { refusal: string } {
  const applied = applyDelta(delta, mainSpec);
  if ("refusal" in applied) return applied;
  const { layout, blocks, absent, replaced } = applied;
  const warnings = [...delta.orphans.map(describeOrphan), ...delta.leads.flatMap(unownedScenario)];
  const purpose = findPurpose(delta);
  let opening = joinLines(layout.before);
  if (mainSpec === undefined) {
    const isUsable = purpose !== "" && canCarry(purpose);
    opening = `# ${id} Specification\n\n## Purpose\n${isUsable ? purpose : placeholderPurpose(change)}`;
    if (absent.length > 0) warnings.push(`The spec is new, so there was nothing to remove: ${absent.join(", ")}.`);
    if (purpose && !isUsable)
      warnings.push("The delta's Purpose holds a comment or a heading, so a placeholder is used.");
    if (isUsable && purpose.length < MIN_PURPOSE_LENGTH) {
      warnings.push(`The Purpose is under ${MIN_PURPOSE_LENGTH} characters, which fails validate --strict.`);
    }
  } else {
    const current = currentPurpose(mainSpec);
    if (purpose && current && current !== purpose) warnings.push("The spec keeps its own Purpose, not the delta's.");
    warnings.push(...absent.map((name) => `REMOVED "${name}" was not in the spec.`));
  }
  warnings.push(...replaced.flatMap(([old, next]) => collateralLosses(old, next)));
  const parts = [
    opening.trimEnd(),
    layout.heading?.text ?? "## Requirements",
    joinLines(layout.lead).trimEnd(),
    ...blocks.map(blockText),
    joinLines(layout.after).trim(),
  ];
  return { ...applied, text: `${collapseBlankLines(parts.filter(Boolean).join("\n\n"))}\n`, warnings };
}

/** The delta's Purpose; empty where it is only the template's comment. */
function findPurpose({ purpose }: Delta): string {
  const prose = joinLines(purpose.filter((line) => line.within !== "fence"));
  return prose.replace(/<!--[\s\S]*?(-->|$)/g, "").trim() ? joinLines(purpose).trim() : "";
}

function currentPurpose(spec: string): string | undefined {
  const outline = parseOutline(parseLines(spec));
  return "missing" in outline ? undefined : joinLines(outline.purpose.body).trim();
}

/** Whether a new spec with this Purpose would still be readable. */
function canCarry(purpose: string): boolean {
  const spec = `## Purpose\n${purpose}\n\n## Requirements\n`;
  const isClean = !purpose.includes("<!--") && layoutIssues(parseLayout(parseLines(spec))).length === 0;
  return isClean && currentPurpose(spec) !== undefined;
}

function unownedScenario(line: Line): string[] {
  const isScenario = /^Scenario:/i.test(findHeading(line)?.title ?? "");
  return isScenario ? [`"${line.text}" (line ${line.number}) is under no requirement, so it is not applied.`] : [];
}

/** What goes with a replaced requirement although the delta's author may not count it as part of it. */
function collateralLosses(old: RequirementBlock, next: RequirementBlock | undefined): string[] {
  const kept = new Set(next?.body.map((line) => line.text.trim()));
  const lost = old.body.filter((line) => line.within !== "fence" && !kept.has(line.text.trim()));
  const foreign = lost.filter((line) => !line.within && /^ {0,3}#{1,3}(\s|$)/.test(line.text)).slice(0, 1);
  const scenarios = next ? lost.filter((line) => isUncountedScenario(line) && !foreign.includes(line)) : [];
  const warnings = [...foreign, ...scenarios].map(
    (line) => `"${line.text.trim()}" was inside "${old.name}", and went with it.`,
  );
  const hadSteps = new Set(findScenarios(old).flatMap(({ name, hasSteps }) => (hasSteps ? [name] : [])));
  const emptied = (next ? findScenarios(next) : []).filter(({ name, hasSteps }) => !hasSteps && hadSteps.has(name));
  return [...warnings, ...emptied.map(({ name }) => `The scenario "${name}" of "${old.name}" lost all its steps.`)];
}

/** A scenario that `lostScenarios` does not guard: commented out, or at another level. */
function isUncountedScenario(line: Line): boolean {
  return /^ {0,3}#+\s+Scenario:/i.test(line.text) && findHeading(line)?.level !== 4;
}

function collapseBlankLines(text: string): string {
  const isBlank = (line: Line | undefined): boolean => line?.text === "" && line.within !== "fence";
  return joinLines(parseLines(text).filter((line, index, lines) => !(isBlank(line) && isBlank(lines[index - 1]))));
}
