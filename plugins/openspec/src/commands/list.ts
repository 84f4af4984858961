import { join } from "node:path";
import { readProgress } from "../artifacts/progress.ts";
import { type Answer, byName, type Call, openRoot, table } from "../cli/call.ts";
import { counted } from "../messages.ts";
import { parseLines } from "../parsing/markdown.ts";
import { parseOutline } from "../parsing/spec.ts";
import { readKind, readText } from "../project/disk.ts";
import {
  describeNesting,
  lastModified,
  NESTING_FIX,
  nestedChanges,
  specIds,
  subdirectories,
} from "../project/items.ts";
import { type Project, specPath } from "../project/project.ts";
import type { Root } from "../project/root.ts";

interface ListedChange {
  name: string;
  completedTasks: number;
  totalTasks: number;
  lastModified: string;
  status: "no-tasks" | "in-progress" | "complete";
  nested?: string[];
}

export async function list(call: Call): Promise<Answer> {
  // Older projects are marked by project.md alone.
  const { root, project } = await openRoot(call, readKind(join(call.cwd, "openspec", "project.md")) !== undefined);
  return call.has("specs") ? listSpecs(project, root) : listChanges(project, root, call.value("sort") === "name");
}

function listSpecs(project: Project, root: Root): Answer {
  const specs = specIds(project.specsDirectory)
    .sort(byName)
    .map((id) => {
      const outline = parseOutline(parseLines(readText(specPath(project, id)) ?? ""));
      return { id, requirementCount: "missing" in outline ? 0 : outline.requirements.children.length };
    });
  const rows = specs.map(({ id, requirementCount }) => [id, counted(requirementCount, "requirement")]);
  return { document: { specs, root }, lines: () => (rows.length > 0 ? table(rows) : ["There are no specs."]) };
}

async function listChanges(project: Project, root: Root, sortByName: boolean): Promise<Answer> {
  const changes: ListedChange[] = [];
  for (const name of subdirectories(project.changesDirectory)) {
    if (name !== "archive") changes.push(await describeChange(project, name));
  }
  changes.sort((a, b) =>
    sortByName ? byName(a.name, b.name) : Date.parse(b.lastModified) - Date.parse(a.lastModified),
  );
  const warnings = changes.flatMap(({ name, nested }) =>
    nested
      ? [{ code: "nested_change_directory", name, nested, message: `${describeNesting(name, nested)} ${NESTING_FIX}` }]
      : [],
  );
  const rows = changes.map(({ name, completedTasks, totalTasks, lastModified }) => [
    name,
    totalTasks > 0 ? `${completedTasks}/${totalTasks} tasks` : "no tasks",
    lastModified.slice(0, 10),
  ]);
  return {
    document: { changes, ...(warnings.length > 0 ? { warnings } : {}), root },
    lines: () => (rows.length > 0 ? table(rows) : ["There are no active changes."]),
    findings: warnings.map(({ code, message }) => ({ severity: "warning", code, message })),
  };
}

async function describeChange(project: Project, name: string): Promise<ListedChange> {
  const directory = join(project.changesDirectory, name);
  const { tasks, done } = await readProgress(project, directory);
  const nested = tasks.length > 0 ? [] : nestedChanges(project, name);
  return {
    name,
    completedTasks: done,
    totalTasks: tasks.length,
    lastModified: lastModified(directory).toISOString(),
    status: tasks.length === 0 ? "no-tasks" : done === tasks.length ? "complete" : "in-progress",
    ...(nested.length > 0 ? { nested } : {}),
  };
}
