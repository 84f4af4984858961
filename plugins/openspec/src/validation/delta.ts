import { type Delta, entryCount, nameBefore } from "../parsing/delta.ts";
import { type Line, parseLines } from "../parsing/markdown.ts";
import { findScenarios, foldName, lostScenarios, type RequirementBlock } from "../parsing/requirement.ts";
import { parseLayout } from "../parsing/spec.ts";
import { type Issue, repeats } from "./issue.ts";
import { SCENARIO_ADVICE, statementIssues } from "./spec.ts";

export const MISPLACED_DELTA = "Archive does not read this file. A delta must be specs/<capability>/spec.md.";

/** The issues of one delta's entries. With `mainSpec`, a MODIFIED requirement must also keep its scenarios. */
export function validateDelta(delta: Delta, path: string, mainSpec?: string): Issue[] {
  return [
    ...delta.strayHeadings.map((line): Issue => {
      const message = `"${line.text}" is not checked as a requirement. If it is one, write "### Requirement: Name".`;
      return { level: "INFO", path, line: line.number, message };
    }),
    ...halfRenameIssues(delta, path),
    ...delta.orphans.map(
      (block): Issue => ({ level: "WARNING", path, line: block.line.number, message: describeOrphan(block) }),
    ),
    ...blockIssues(delta.added, "ADDED", path),
    ...blockIssues(delta.modified, "MODIFIED", path),
    ...(mainSpec === undefined ? [] : lossIssues(delta, path, mainSpec)),
    ...[...repeats(delta.removed, nameOf)].map((block) => twiceIssue(block, "REMOVED", path)),
    ...conflictIssues(delta, path),
  ];
}

/** The error for a delta that does nothing. */
export function emptinessIssues(delta: Delta, path: string): Issue[] {
  if (entryCount(delta) > 0) return [];
  const message = delta.operations[0]
    ? `"## ${delta.operations[0]} Requirements" has no entry. Each needs a "### Requirement: Name" heading.`
    : 'There is no "## ADDED Requirements" section, nor MODIFIED, REMOVED or RENAMED. Add one.';
  return [{ level: "ERROR", path, message }];
}

/** What makes a delta's meaning unclear, so that archive refuses it even without validation. */
export function contradictions(delta: Delta, path: string): Issue[] {
  const sections = { ADDED: delta.added, MODIFIED: delta.modified, REMOVED: delta.removed };
  return [
    ...halfRenameIssues(delta, path),
    ...Object.entries(sections).flatMap(([operation, blocks]) =>
      [...repeats(blocks, nameOf)].map((block) => twiceIssue(block, operation, path)),
    ),
    ...conflictIssues(delta, path),
    ...emptinessIssues(delta, path),
  ];
}

export function describeOrphan({ name }: RequirementBlock): string {
  return `"${name}" is under no ADDED, MODIFIED, REMOVED or RENAMED Requirements heading, so it is not applied.`;
}

export function describeLoss(name: string, scenarios: string[]): string {
  const names = scenarios.map((scenario) => `"${scenario}"`).join(", ");
  return `MODIFIED "${name}" would lose these scenarios of the main spec: ${names}. Copy them into the delta.`;
}

const nameOf = ({ name }: RequirementBlock): string => name;

function errorNear(line: Line, path: string, message: string): Issue {
  return { level: "ERROR", path, message, near: line.number };
}

function twiceIssue({ name, line }: RequirementBlock, operation: string, path: string): Issue {
  return errorNear(line, path, `"${name}" is under ${operation} twice. Keep one.`);
}

function halfRenameIssues({ halfRenames }: Delta, path: string): Issue[] {
  return halfRenames.map(({ side, name, line }) => {
    const message = `${side}: "${name}" has no partner. A rename is a FROM line, then a TO line.`;
    return { level: "ERROR", path, line: line.number, message };
  });
}

function blockIssues(blocks: RequirementBlock[], operation: string, path: string): Issue[] {
  const repeated = repeats(blocks, nameOf);
  return blocks.flatMap((block) => [
    ...(repeated.has(block) ? [twiceIssue(block, operation, path)] : []),
    ...statementIssues(block, path),
    ...(findScenarios(block).some(({ hasSteps }) => hasSteps)
      ? []
      : [errorNear(block.line, path, `"${block.name}" has no scenario. ${SCENARIO_ADVICE}`)]),
  ]);
}

function lossIssues(delta: Delta, path: string, mainSpec: string): Issue[] {
  if (delta.modified.length === 0) return [];
  const current = new Map(parseLayout(parseLines(mainSpec)).blocks.map((block) => [block.name, block]));
  const renamedAway = new Set(delta.renamed.map(({ from }) => from));
  return delta.modified.flatMap((block) => {
    if (renamedAway.has(block.name)) return [];
    const old = current.get(block.name) ?? current.get(nameBefore(delta, block.name));
    const lost = old ? lostScenarios(old, block) : [];
    return lost.length > 0 ? [errorNear(block.line, path, describeLoss(block.name, lost))] : [];
  });
}

function conflictIssues(delta: Delta, path: string): Issue[] {
  const byName = (blocks: RequirementBlock[]): Map<string, Line> => new Map(blocks.map((b) => [b.name, b.line]));
  const [added, modified, removed] = [byName(delta.added), byName(delta.modified), byName(delta.removed)];
  const removedInAnyCase = new Set([...removed.keys()].map(foldName));
  const issues: Issue[] = [];
  const check = (isWrong: boolean, line: Line, message: string): void => {
    if (isWrong) issues.push(errorNear(line, path, message));
  };
  const [repeatedFrom, repeatedTo] = [repeats(delta.renamed, (r) => r.from), repeats(delta.renamed, (r) => r.to)];
  for (const rename of delta.renamed) {
    check(repeatedFrom.has(rename), rename.line, `"${rename.from}" is renamed twice. Keep one rename.`);
    check(repeatedTo.has(rename), rename.line, `Two requirements are renamed to "${rename.to}". Choose another name.`);
  }
  for (const [name, line] of modified) {
    check(removed.has(name), line, `"${name}" is both MODIFIED and REMOVED. Keep one.`);
    check(added.has(name), line, `"${name}" is both MODIFIED and ADDED. Keep one.`);
  }
  for (const [name, line] of added) check(removed.has(name), line, `"${name}" is both ADDED and REMOVED. Keep one.`);
  for (const { from, to, line } of delta.renamed) {
    check(modified.has(from), line, `"${from}" is renamed, so MODIFIED must call it "${to}".`);
    check(added.has(to), line, `"${to}" is both ADDED and the new name of "${from}". Choose another name.`);
    check(removedInAnyCase.has(foldName(from)), line, `"${from}" is both RENAMED and REMOVED. Keep one.`);
  }
  return issues;
}
