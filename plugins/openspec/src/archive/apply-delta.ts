import type { Delta } from "../parsing/delta.ts";
import { parseLines } from "../parsing/markdown.ts";
import { blockText, foldName, lostScenarios, type RequirementBlock } from "../parsing/requirement.ts";
import { parseLayout, type SpecLayout } from "../parsing/spec.ts";
import { describeLoss } from "../validation/delta.ts";
import { describeIssue } from "../validation/issue.ts";
import { layoutIssues } from "../validation/spec.ts";

export interface Totals {
  added: number;
  modified: number;
  removed: number;
  renamed: number;
}

export interface Applied {
  /** The main spec as it was. */
  layout: SpecLayout;
  /** Its requirements afterwards, in order. */
  blocks: RequirementBlock[];
  totals: Totals;
  /** Each requirement that was modified or removed, with what took its place. */
  replaced: [old: RequirementBlock, next?: RequirementBlock][];
  /** The names to remove that the spec does not have. */
  absent: string[];
}

/**
 * Renames, removes, modifies and then adds requirements. An entry that the spec already reflects counts for nothing,
 * so that a delta merged by hand can still be archived. `mainSpec` is undefined for a new capability.
 */
export function applyDelta(delta: Delta, mainSpec: string | undefined): Applied | { refusal: string } {
  if (mainSpec === undefined && delta.modified.length + delta.renamed.length > 0) {
    return { refusal: "there is no main spec yet, so nothing can be MODIFIED or RENAMED. Use ADDED." };
  }
  const layout = parseLayout(parseLines(mainSpec ?? ""));
  const [broken] = layoutIssues(layout);
  if (broken) return { refusal: `the main spec must be corrected first, at ${describeIssue(broken)}` };

  const slots = layout.blocks.map((block) => ({ block }));
  const byName = new Map(slots.map((slot) => [slot.block.name, slot]));
  // Also the order of the result: a slot keeps its place when its requirement is renamed or modified.
  const folded = new Map(slots.map((slot) => [slot, foldName(slot.block.name)]));
  const lookalike = (name: string, except?: string): string | undefined => {
    const wanted = foldName(name);
    for (const [{ block }, fold] of folded) if (fold === wanted && block.name !== except) return block.name;
    return undefined;
  };
  const refuse = (operation: string, name: string, cause: string): { refusal: string } => ({
    refusal: `${operation} "${name}" ${cause}`,
  });
  const notFound = (name: string): string => {
    const similar = lookalike(name);
    return similar ? `is spelled "${similar}" in the main spec. Match it exactly.` : "is not in the main spec.";
  };
  const applied: Applied = { layout, blocks: [], totals: emptyTotals(), replaced: [], absent: [] };

  for (const { from, to } of delta.renamed) {
    const slot = byName.get(from);
    if (!slot && byName.has(to) && !lookalike(from, to)) continue;
    if (!slot) return refuse("RENAMED", from, notFound(from));
    const taken = byName.has(to) ? to : lookalike(to, from);
    if (taken) return refuse("RENAMED", from, `would clash with "${taken}". Choose another name.`);
    slot.block = { ...slot.block, name: to, line: { ...slot.block.line, text: `### Requirement: ${to}` } };
    byName.delete(from);
    byName.set(to, slot);
    folded.set(slot, foldName(to));
    applied.totals.renamed++;
  }
  for (const { name } of delta.removed) {
    const slot = byName.get(name);
    if (slot) {
      byName.delete(name);
      folded.delete(slot);
      applied.replaced.push([slot.block]);
      applied.totals.removed++;
    } else if (lookalike(name)) return refuse("REMOVED", name, notFound(name));
    else applied.absent.push(name);
  }
  for (const block of delta.modified) {
    const slot = byName.get(block.name);
    if (!slot) return refuse("MODIFIED", block.name, notFound(block.name));
    const lost = lostScenarios(slot.block, block);
    if (lost.length > 0) return { refusal: describeLoss(block.name, lost) };
    if (blockText(slot.block) !== blockText(block)) applied.totals.modified++;
    applied.replaced.push([slot.block, block]);
    slot.block = block;
  }
  for (const block of delta.added) {
    const same = byName.get(block.name);
    if (same && blockText(same.block) === blockText(block)) continue;
    const taken = lookalike(block.name);
    if (taken) return refuse("ADDED", block.name, `already exists as "${taken}". Use MODIFIED, or another name.`);
    folded.set({ block }, foldName(block.name));
    applied.totals.added++;
  }
  return { ...applied, blocks: [...folded.keys()].map(({ block }) => block) };
}

export function emptyTotals(): Totals {
  return { added: 0, modified: 0, removed: 0, renamed: 0 };
}
