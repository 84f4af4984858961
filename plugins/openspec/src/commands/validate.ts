import { join } from "node:path";
import { diagnosticOf } from "@cuecard/core";
import { readProgress } from "../artifacts/progress.ts";
import { type Answer, byName, type Call, openRoot } from "../cli/call.ts";
import { counted, fail } from "../messages.ts";
import { readText } from "../project/disk.ts";
import { changeNames, specIds, subdirectories } from "../project/items.ts";
import { type Project, specPath } from "../project/project.ts";
import { validateChange } from "../validation/change.ts";
import { describeIssue, failures, type Issue } from "../validation/issue.ts";
import { validateSpec } from "../validation/spec.ts";
import { chooseItemType, type ItemType } from "./choose.ts";

type Scope = "all" | "changes" | "specs" | "archived";

interface Subject {
  id: string;
  type: ItemType;
  check(project: Project, id: string): Promise<Issue[]>;
}

interface Item {
  id: string;
  type: ItemType;
  valid: boolean;
  issues: Issue[];
  durationMs: number;
}

const TYPES: Record<Scope, ItemType[]> = {
  all: ["change", "spec"],
  changes: ["change"],
  specs: ["spec"],
  archived: ["change"],
};
const CHECKS: Record<ItemType, Subject["check"]> = { change: validateChange, spec: checkSpec };

export async function validate(call: Call): Promise<Answer> {
  const scope = describeScope(call);
  checkReportFlag(call, scope);
  const { root, project } = await openRoot(call, scope === undefined || scope === "archived");
  const subjects = scope ? subjectsIn(project, scope) : [namedSubject(call, project)];
  const items: Item[] = [];
  for (const subject of subjects) items.push(await checkItem(project, subject, call.has("strict")));
  const types = scope ? TYPES[scope] : items.map(({ type }) => type);
  const byType = Object.fromEntries(types.map((type) => [type, tally(items.filter((item) => item.type === type))]));
  const summary = { totals: tally(items), byType };
  const published = items.map((item) => ({ ...item, issues: item.issues.map(({ near: _near, ...issue }) => issue) }));
  const itemFindings = published.filter(({ issues }) => issues.length > 0);
  const onlyFindings = call.value("report") === "findings";
  const report = {
    kind: "validation-findings",
    version: "1.0",
    scope,
    returnedItems: itemFindings.length,
    totalItems: items.length,
  };
  return {
    document: onlyFindings
      ? { report, itemFindings, summary, root }
      : { items: published, summary, version: "1.0", root },
    lines: () => [
      ...items.filter(({ issues }) => !onlyFindings || issues.length > 0).flatMap(renderItem),
      `${summary.totals.passed} passed, ${summary.totals.failed} failed`,
    ],
    failed: summary.totals.failed > 0,
  };
}

function describeScope(call: Call): Scope | undefined {
  if (call.has("archived")) return "archived";
  if (call.has("all") || (call.has("changes") && call.has("specs"))) return "all";
  return (["changes", "specs"] as const).find((flag) => call.has(flag));
}

function checkReportFlag(call: Call, scope: Scope | undefined): void {
  const report = call.value("report");
  if (report === undefined) return;
  const mixesScopes = scope === "archived" && ["all", "changes", "specs"].some(call.has);
  if (["full", "findings"].includes(report) && scope && !mixesScopes && call.operand === undefined) return;
  const fix = "Pass --report full or --report findings, no item, and either --all, --changes, --specs or --archived.";
  fail("invalid_validation_report_request", `--report ${report} cannot be used like this.`, fix);
}

function namedSubject(call: Call, project: Project): Subject {
  const id = call.operand;
  if (!id)
    fail("validate_error", "Nothing was named to validate.", "Name an item, or pass --all, --changes or --specs.");
  const type = chooseItemType(call, project, id, "invalid_item");
  return { id, type, check: CHECKS[type] };
}

function subjectsIn(project: Project, scope: Scope): Subject[] {
  if (scope === "archived") {
    const names = subdirectories(project.archiveDirectory).filter((name) => !name.startsWith("."));
    return names.map((id) => ({ id, type: "change", check: checkArchived }));
  }
  return TYPES[scope]
    .flatMap((type) => {
      const ids = type === "change" ? changeNames(project) : specIds(project.specsDirectory);
      return ids.map((id) => ({ id, type, check: CHECKS[type] }));
    })
    .sort((a, b) => byName(a.id, b.id));
}

/** An item that cannot be read fails alone, and the others are still checked. */
async function checkItem(project: Project, { id, type, check }: Subject, strict: boolean): Promise<Item> {
  const start = Date.now();
  const issues = await check(project, id).catch((error: unknown): Issue[] => {
    const { message, fix } = diagnosticOf(error, "validate_error");
    return [{ level: "ERROR", path: "file", message: fix ? `${message} ${fix}` : message }];
  });
  return { id, type, valid: failures(issues, strict).length === 0, issues, durationMs: Date.now() - start };
}

async function checkSpec(project: Project, id: string): Promise<Issue[]> {
  const path = specPath(project, id);
  return validateSpec(readText(path) ?? fail("unknown_item", `${path} does not exist.`, "Check the name."));
}

async function checkArchived(project: Project, name: string): Promise<Issue[]> {
  const { tasks, done } = await readProgress(project, join(project.archiveDirectory, name));
  if (done === tasks.length) return [];
  return [
    { level: "ERROR", path: "tasks.md", message: `It was archived with ${counted(tasks.length - done, "open task")}.` },
  ];
}

function tally(items: Item[]): { items: number; passed: number; failed: number } {
  const passed = items.filter(({ valid }) => valid).length;
  return { items: items.length, passed, failed: items.length - passed };
}

function renderItem({ id, type, valid, issues }: Item): string[] {
  const renderIssue = (issue: Issue): string => {
    const file = type === "change" && issue.path !== "file" ? `${issue.path}: ` : "";
    return `     ${issue.level.toLowerCase()}: ${file}${describeIssue(issue)}`;
  };
  return [`${valid ? "ok  " : "FAIL"} ${type} ${id}`, ...issues.map(renderIssue)];
}
