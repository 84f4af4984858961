import { readFileSync } from "node:fs";
import { isWithin, realPath } from "@cuecard/files";
import { COMMAND, fail } from "../messages.ts";
import type { DeltaFile } from "../project/deltas.ts";
import { readText } from "../project/disk.ts";
import { METADATA_FILE } from "../project/items.ts";
import { hasMarker } from "../project/metadata.ts";
import { type Project, specPath } from "../project/project.ts";
import type { ChangeFiles } from "../validation/change.ts";
import { contradictions } from "../validation/delta.ts";
import { describeIssue, isError } from "../validation/issue.ts";
import { NO_REQUIREMENTS, validateSpec } from "../validation/spec.ts";
import { emptyTotals, type Totals } from "./apply-delta.ts";
import type { SpecEdit } from "./journal.ts";
import { type Merged, mergeDelta } from "./merge.ts";
import { firstUnclaimedLine } from "./retire.ts";

export interface SpecPlan {
  edits: SpecEdit[];
  totals: Totals;
  warnings: string[];
}

interface Draft {
  id: string;
  before: Buffer | undefined;
  merged: Merged;
}

/** What a change's deltas make of the main specs. It writes nothing, and throws if any one cannot be merged. */
export function planSpecs(project: Project, change: ChangeFiles, validate: boolean): SpecPlan {
  const drafts = change.deltas.map((file) => draftSpec(project, change, file));
  const targets = drafts.map(({ id }) => realPath(specPath(project, id)));
  const alias = drafts.find((_, index) => targets.indexOf(targets[index] ?? "") < index);
  if (alias) refuseUpdate(alias.id, "another delta reaches the same file through a link. Merge the two deltas.");

  const plan: SpecPlan = { edits: [], totals: emptyTotals(), warnings: [] };
  const retired: string[] = [];
  for (const draft of drafts) {
    const { id, before, merged } = draft;
    const isRetired = validate && checkDraft(change, draft) === "retire";
    plan.warnings.push(...merged.warnings.map((warning) => `${id}: ${warning}`));
    for (const key of ["added", "modified", "removed", "renamed"] as const) plan.totals[key] += merged.totals[key];
    if (Object.values(merged.totals).every((count) => count === 0)) continue;
    if (isRetired) retired.push(`${id}: No requirement is left, so openspec/specs/${id}/spec.md was deleted.`);
    plan.edits.push({ id, before, after: isRetired ? undefined : encodeLike(before, merged.text) });
  }
  plan.warnings.push(...retired);
  return plan;
}

function draftSpec(project: Project, change: ChangeFiles, { id, delta }: DeltaFile): Draft {
  const [contradiction] = contradictions(delta, id);
  if (contradiction) refuseUpdate(id, describeIssue(contradiction));
  const path = specPath(project, id);
  if (!isWithin(realPath(project.specsDirectory), realPath(path))) {
    refuseUpdate(id, `${path} links to a file outside openspec/specs/. Put the spec itself there.`);
  }
  const mainSpec = readText(path);
  const merged = mergeDelta({ change: change.name, id, delta, mainSpec });
  if ("refusal" in merged) refuseUpdate(id, merged.refusal);
  return { id, before: mainSpec === undefined ? undefined : readFileSync(path), merged };
}

function refuseUpdate(id: string, cause: string): never {
  const message = `The delta for ${id} cannot be merged: ${cause}`;
  return fail("archive_spec_update_failed", message, "Correct it and archive again. No file was changed.");
}

/** Throws unless the merged spec is valid, or is empty and may be deleted. */
function checkDraft(change: ChangeFiles, { id, before, merged }: Draft): "keep" | "retire" {
  const errors = validateSpec(merged.text).filter(isError);
  if (errors.length === 0) return "keep";
  let fix = `Correct the delta or the spec, and check with \`${COMMAND} validate\`.`;
  if (errors.every(({ path }) => path === NO_REQUIREMENTS) && (!before || merged.totals.removed > 0)) {
    const unclaimed = firstUnclaimedLine(merged.layout);
    if (!unclaimed && hasMarker(change.metadata, "retire_capabilities")) return "retire";
    fix = unclaimed
      ? `Deleting the spec would also lose line ${unclaimed.number}, "${unclaimed.text.trim()}". Move or delete that first.`
      : `To delete the spec, put "retire_capabilities: true" beside "schema:" in the change's ${METADATA_FILE}.`;
  }
  const causes = errors.map(({ message }) => message).join(" ");
  return fail(
    "archive_spec_validation_failed",
    `${id} would not be a valid spec, so no file was changed. ${causes}`,
    fix,
  );
}

/** UTF-8, with CRLF where at least half of the old file's lines had it. */
function encodeLike(before: Buffer | undefined, text: string): Buffer {
  const count = (byte: number): number => before?.reduce((sum, each) => sum + Number(each === byte), 0) ?? 0;
  const returns = count(0x0d);
  return Buffer.from(returns > 0 && 2 * returns >= count(0x0a) ? text.replaceAll("\n", "\r\n") : text);
}
