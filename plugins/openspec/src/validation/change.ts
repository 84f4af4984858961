import { join } from "node:path";
import { applyDelta } from "../archive/apply-delta.ts";
import { readTasks, schemaOfChange, tasksPattern } from "../artifacts/progress.ts";
import { entryCount, parseDelta } from "../parsing/delta.ts";
import { type DeltaFile, readDeltas } from "../project/deltas.ts";
import { filesBelow, readText } from "../project/disk.ts";
import { describeNesting, METADATA_FILE, NESTING_FIX, nestedChanges } from "../project/items.ts";
import { hasMarker, type Metadata, readMetadata } from "../project/metadata.ts";
import { type Project, specPath } from "../project/project.ts";
import { contradictions, emptinessIssues, MISPLACED_DELTA, validateDelta } from "./delta.ts";
import { type Issue, isError } from "./issue.ts";
import { checkboxIssues, numberingIssues } from "./tasks.ts";

/** What validation and archive both read of a change. */
export interface ChangeFiles {
  name: string;
  directory: string;
  metadata: Metadata;
  deltas: DeltaFile[];
  /** Every file under its `specs/`. */
  specFiles: string[];
  /** The files there that look like deltas, but lie where archive does not look. */
  misplaced: string[];
}

export async function readChange(project: Project, name: string): Promise<ChangeFiles> {
  const directory = join(project.changesDirectory, name);
  const specFiles = filesBelow(join(directory, "specs"));
  const misplaced = specFiles.filter(
    (path) =>
      path === "spec.md" ||
      (/\.md$/i.test(path) &&
        !path.endsWith("/spec.md") &&
        parseDelta(readText(join(directory, "specs", path)) ?? "").operations.length > 0),
  );
  const metadata = await readMetadata(project, directory);
  return { name, directory, metadata, deltas: readDeltas(directory), specFiles, misplaced };
}

/** Everything that `validate` reports for a change. */
export async function validateChange(project: Project, name: string): Promise<Issue[]> {
  const nested = nestedChanges(project, name);
  if (nested.length > 0) {
    return [{ level: "ERROR", path: "file", message: `${describeNesting(name, nested)} ${NESTING_FIX}` }];
  }
  const change = await readChange(project, name);
  const schema = await schemaOfChange(project, change.directory);
  const pattern = tasksPattern(schema);
  const files = pattern ? (await readTasks(change.directory, pattern)).files : [];
  // Only the default schema lays down how tasks are numbered.
  const numbering = schema?.source === "package" ? numberingIssues(files) : [];
  return [...validateDeltas(change, project), ...checkboxIssues(files), ...numbering];
}

/** The issues of a change's deltas. With `project`, they are also tried against its main specs. */
export function validateDeltas(change: ChangeFiles, project?: Project): Issue[] {
  const misplaced = change.misplaced.map((path): Issue => ({ level: "ERROR", path, message: MISPLACED_DELTA }));
  const files = change.deltas.map(({ id, delta }) => {
    const path = `${id}/spec.md`;
    const main = project && readText(specPath(project, id));
    return { id, delta, path, main, issues: validateDelta(delta, path, main) };
  });
  const refusals = files.flatMap(({ id, delta, path, main, issues }): Issue[] => {
    if (!project || issues.some(isError) || contradictions(delta, path).length > 0) return [];
    const applied = applyDelta(delta, main);
    if (!("refusal" in applied)) return [];
    return [{ level: "INFO", path, message: `Archive would refuse the delta for ${id}: ${applied.refusal}` }];
  });
  const emptiness = (hasSections: boolean): Issue[] =>
    files.flatMap(({ delta, path }) =>
      delta.operations.length > 0 === hasSections ? emptinessIssues(delta, path) : [],
    );
  return [
    ...misplaced.filter(({ path }) => path === "spec.md"),
    ...files.flatMap(({ issues }) => issues),
    ...refusals,
    ...misplaced.filter(({ path }) => path !== "spec.md"),
    ...emptiness(true),
    ...emptiness(false),
    ...coverageIssues(change),
  ];
}

/** A change has deltas or says that it needs none, and never both. */
function coverageIssues({ metadata, deltas, specFiles, misplaced }: ChangeFiles): Issue[] {
  if (hasMarker(metadata, "skip_specs")) {
    return specFiles.length > 0
      ? [{ level: "ERROR", path: "file", message: "skip_specs is set, but specs/ has files. Remove one or the other." }]
      : [{ level: "INFO", path: "file", message: "skip_specs is set, so the change needs no deltas." }];
  }
  const issues: Issue[] = [];
  if (metadata.markers.includes("skip_specs")) {
    const message = `skip_specs does not count until ${METADATA_FILE} is corrected: ${metadata.problem}.`;
    issues.push({ level: "ERROR", path: METADATA_FILE, message });
  }
  if (misplaced.length === 0 && deltas.every(({ delta }) => entryCount(delta) === 0)) {
    const message = `The change has no delta. Write specs/<capability>/spec.md or, if no behaviour changes, put "skip_specs: true" in ${METADATA_FILE}.`;
    issues.push({ level: "ERROR", path: "file", message });
  }
  return issues;
}
