import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { runGitSync } from "@cuecard/files";
import { canHaveSpec, isSourceFile } from "./infer/file-names.ts";
import type { Project } from "./settings.ts";
import { loadInference } from "./specs/load-inference.ts";
import { findOwners, isCode, type Spec, type SpecIndex } from "./specs/spec-index.ts";
import { splitPaths } from "./split-paths.ts";

/** Which of a project's source files have a spec. */
export interface Coverage {
  /** Every source file, sorted. */
  files: string[];
  /** How many of them a spec claims. */
  claimed: number;
  /** The likeliest spec of each of the others that has one. */
  inferred: Map<string, Spec>;
  /** How many files were not looked at because time ran out. */
  skipped: number;
}

export async function measureCoverage(
  project: Project,
  index: SpecIndex,
  limitMs = Number.POSITIVE_INFINITY,
): Promise<Coverage> {
  const deadline = performance.now() + limitMs;
  const isOwnSource = (path: string): boolean => isSourceFile(path) && canHaveSpec(path) && isCode(index, path);
  const files = listFiles(project).filter((path) => isOwnSource(path) && existsSync(join(project.root, path)));
  const unclaimed = files.sort().filter((file) => findOwners(index, file).length === 0);
  const coverage: Coverage = { files, claimed: files.length - unclaimed.length, inferred: new Map(), skipped: 0 };
  const inferSpecs = await loadInference(project, index, limitMs);
  for (const file of unclaimed) {
    if (performance.now() > deadline) coverage.skipped++;
    else for (const spec of inferSpecs(file).slice(0, 1)) coverage.inferred.set(file, spec);
  }
  return coverage;
}

/** The files that git does not ignore. Without git, all that lie outside hidden and vendored directories. */
function listFiles({ root, env }: Project): string[] {
  const listed = runGitSync(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: root, env });
  return listed.ok ? [...new Set(splitPaths(listed.stdout))] : walk(root, "");
}

function walk(root: string, prefix: string): string[] {
  try {
    return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
      const path = prefix + entry.name;
      if (!entry.isDirectory()) return [path];
      return canHaveSpec(path) ? walk(root, `${path}/`) : [];
    });
  } catch {
    return [];
  }
}
