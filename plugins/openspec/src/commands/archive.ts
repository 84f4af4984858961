import { lstatSync } from "node:fs";
import { join } from "node:path";
import { isWithin, realPath } from "@cuecard/files";
import { planSpecs, type SpecPlan } from "../archive/plan.ts";
import { commitArchive, recoverArchive, withArchiveLock } from "../archive/transaction.ts";
import { readProgress } from "../artifacts/progress.ts";
import { type Answer, type Call, openRoot, requireConsent } from "../cli/call.ts";
import { COMMAND, counted, fail } from "../messages.ts";
import { readKind } from "../project/disk.ts";
import { changeNames, isOneSegment, today } from "../project/items.ts";
import type { Project } from "../project/project.ts";
import { type ChangeFiles, readChange, validateDeltas } from "../validation/change.ts";
import { describeIssue, isError } from "../validation/issue.ts";
import { refuseNesting, suggest } from "./choose.ts";
import { unlessEmpty } from "./workflow.ts";

export async function archive(call: Call): Promise<Answer> {
  const { root, project } = await openRoot(call);
  checkFolders(project);
  const name = chooseName(call, project);
  const change = await readChange(project, name);
  const validate = !call.has("no-validate");
  if (validate) checkChange(change);
  else await confirm(call, "archive_confirmation_required", `${name} will not be validated.`);

  const { tasks, done } = await readProgress(project, change.directory);
  if (done < tasks.length) {
    await confirm(call, "archive_tasks_incomplete", `${name} has ${counted(tasks.length - done, "unfinished task")}.`);
  }
  const archivedAs = /^\d{4}-\d\d-\d\d-/.test(name) ? name : `${today()}-${name}`;
  const path = join(project.archiveDirectory, archivedAs);
  checkVacant(path);
  const mergesSpecs = !call.has("skip-specs") && change.deltas.length > 0;
  if (mergesSpecs) {
    const ids = change.deltas.map(({ id }) => id).join(", ");
    await confirm(call, "archive_confirmation_required", `${name} will be merged into these specs: ${ids}.`);
  }

  const plan = await withArchiveLock(project, async () => {
    call.notes.push(...recoverArchive(project));
    // Read again: the questions, or another archive, may have taken a while.
    checkVacant(path);
    const planned = mergesSpecs ? planSpecs(project, await readChange(project, name), validate) : undefined;
    commitArchive(project, { change: name, archivedAs, edits: planned?.edits ?? [] });
    return planned;
  });
  const result = { change: name, archivedAs, path, specsUpdated: Boolean(plan?.edits.length) };
  return {
    document: { archive: { ...result, totals: plan?.totals, warnings: unlessEmpty(plan?.warnings) }, root },
    lines: () => [`Archived ${name} as ${path}.`, ...(plan ? [describeTotals(plan)] : [])],
    findings: (plan?.warnings ?? []).map((message) => ({
      severity: "warning",
      code: "archive_merge_warning",
      message,
    })),
  };
}

function checkFolders(project: Project): void {
  for (const folder of [project.changesDirectory, project.archiveDirectory, project.specsDirectory]) {
    if (isWithin(project.root, realPath(folder))) continue;
    fail("archive_path_outside_root", `${folder} links to a place outside ${project.root}.`, "Make it a real folder.");
  }
}

function chooseName(call: Call, project: Project): string {
  const name = call.operand;
  const choices = (): string => suggest(name ?? "", changeNames(project));
  if (!name) fail("archive_change_name_required", "Name the change to archive.", choices());
  if (!isOneSegment(name)) fail("archive_change_name_invalid", `"${name}" cannot be the name of a change.`, choices());
  const stats =
    name === "archive" ? undefined : lstatSync(join(project.changesDirectory, name), { throwIfNoEntry: false });
  if (stats?.isSymbolicLink())
    fail("archive_change_symlink", `The change ${name} is a link.`, "Make it a real folder.");
  if (!stats?.isDirectory()) fail("archive_change_not_found", `No change is named "${name}".`, choices());
  refuseNesting(project, name, "archive_change_is_namespace_folder");
  return name;
}

function checkChange(change: ChangeFiles): void {
  // A change that makes no claim about specs, such as one to tooling, can be archived as it is.
  const concernsSpecs =
    change.misplaced.length > 0 ||
    change.metadata.markers.includes("skip_specs") ||
    change.deltas.some(({ delta }) => delta.operations.length > 0);
  const [first, ...others] = concernsSpecs ? validateDeltas(change).filter(isError) : [];
  if (!first) return;
  const more = others.length > 0 ? ` (and ${counted(others.length, "more error")})` : "";
  const message = `${change.name} is not valid. ${first.path}: ${describeIssue(first)}${more}`;
  fail("archive_validation_failed", message, `Correct what \`${COMMAND} validate\` reports, or pass --no-validate.`);
}

function checkVacant(path: string): void {
  if (readKind(path)) fail("archive_target_exists", `${path} already exists.`, "Rename the change, or that folder.");
}

function confirm(call: Call, code: string, fact: string): Promise<void> {
  return requireConsent(call, `${fact} Go on?`, () => fail(code, fact, "Nothing was archived. To go on, pass --yes."));
}

function describeTotals({ totals }: SpecPlan): string {
  const counts = Object.entries(totals).map(([operation, count]) => `${count} ${operation}`);
  return `Requirements: ${counts.join(", ")}.`;
}
