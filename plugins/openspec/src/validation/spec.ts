import { chapterTitle, joinLines, type Line, parseLines, type Section } from "../parsing/markdown.ts";
import {
  findStatement,
  isNormative,
  type RequirementBlock,
  requirementName,
  requirementOfSection,
} from "../parsing/requirement.ts";
import {
  MIN_PURPOSE_LENGTH,
  PLACEHOLDER_PURPOSE,
  parseLayout,
  parseOutline,
  type SpecLayout,
} from "../parsing/spec.ts";
import { type Issue, repeats } from "./issue.ts";

const LONG_STATEMENT = 500;

export const SCENARIO_ADVICE = 'Add a "#### Scenario: Name" heading with its steps below it.';

/** The `path` of the issue that a spec with no requirement gets. */
export const NO_REQUIREMENTS = "requirements";

export function validateSpec(text: string): Issue[] {
  const lines = parseLines(text);
  const outline = parseOutline(lines);
  if ("missing" in outline) {
    const message = `The spec needs a "## ${outline.missing}" section with something in it.`;
    return [{ level: "ERROR", path: "file", message }];
  }
  const layout = parseLayout(lines);
  const errors: Issue[] = [];
  const advice: Issue[] = [];
  if (outline.requirements.children.length === 0) {
    const message = 'The spec has no requirement. Add a "### Requirement: Name" heading.';
    errors.push({ level: "ERROR", path: NO_REQUIREMENTS, message, near: outline.requirements.line.number });
  }
  outline.requirements.children.forEach((section, index) => {
    const { text, scenarios } = requirementOfSection(section);
    const near = section.line.number;
    if (text.length > LONG_STATEMENT) {
      const message = `"${section.title}" is over ${LONG_STATEMENT} characters long. Consider splitting it.`;
      advice.push({ level: "INFO", path: `requirements[${index}]`, message, near });
    }
    if (scenarios.length > 0) return;
    const message = `"${section.title}" has no scenario.`;
    errors.push({ level: "ERROR", path: `requirements.${index}.scenarios`, message, near });
    advice.push({ level: "WARNING", path: `requirements[${index}].scenarios`, message: SCENARIO_ADVICE, near });
  });
  return [
    ...errors,
    ...layoutIssues(layout),
    ...purposeIssues(outline.purpose),
    ...advice,
    ...layout.blocks.flatMap((block, index) => statementIssues(block, `requirements[${index}]`)),
  ];
}

export function statementIssues(block: RequirementBlock, path: string): Issue[] {
  const statement = findStatement(block.body);
  if (isNormative(statement)) return [];
  const message = statement
    ? `"${block.name}" has no SHALL or MUST in the text below its heading.`
    : `"${block.name}" has no text. State it with SHALL or MUST below its heading.`;
  return [{ level: statement ? "WARNING" : "ERROR", path, message, near: block.line.number }];
}

/** What would make archive lose or hide a requirement of this spec. */
export function layoutIssues({ before, blocks, after }: SpecLayout): Issue[] {
  const error = (line: Line, message: string): Issue => ({ level: "ERROR", path: "file", line: line.number, message });
  const misplaced = (line: Line): Issue[] => {
    if (/^(ADDED|MODIFIED|REMOVED|RENAMED)\s+Requirements$/i.test(chapterTitle(line) ?? "")) {
      return [error(line, `"${line.text}" belongs in a change's delta. A main spec has only "## Requirements".`)];
    }
    const name = requirementName(line);
    return name === undefined
      ? []
      : [error(line, `"${name}" is outside "## Requirements". Move it into that section.`)];
  };
  const repeated = [...repeats(blocks, ({ name }) => name)].map(({ name, line }) =>
    error(line, `An earlier requirement is also named "${name}". Rename or merge them.`),
  );
  return [...before.flatMap(misplaced), ...repeated, ...after.flatMap(misplaced)];
}

function purposeIssues(purpose: Section): Issue[] {
  const prose = purpose.body.filter((line) => line.within !== "fence" && line.text.trim());
  const opening = prose.slice(0, 1).find((line) => /^\s*(TBD|TODO)(?![\p{L}\p{N}_])/u.test(line.text));
  const placeholder = opening ?? prose.find((line) => PLACEHOLDER_PURPOSE.test(line.text));
  if (placeholder) {
    const message = "The Purpose is still a placeholder. Say what this capability is for.";
    return [{ level: "WARNING", path: "overview", line: placeholder.number, message }];
  }
  if (joinLines(purpose.body).trim().length >= MIN_PURPOSE_LENGTH) return [];
  const message = `The Purpose is under ${MIN_PURPOSE_LENGTH} characters. Say more about what this capability is for.`;
  return [{ level: "WARNING", path: "overview", message, near: purpose.line.number }];
}
