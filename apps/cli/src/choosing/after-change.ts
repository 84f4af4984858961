import type { Diagnostic } from "@cuecard/core";
import type { Project } from "@cuecard/engine/internal";
import { disabledStatus } from "../disabled-status.ts";
import { writeProjectSchema } from "../install/config-schema.ts";
import { runtimeProblems } from "../standalone/runtime-health.ts";

/**
 * Brings what is made from the config up to date, so that the next hook is as quick as the rest, and gives what the
 * user should still see to. `renewed` is a plugin whose code has just changed.
 */
export async function afterChange(project: Project, cwd: string, renewed?: string): Promise<Diagnostic[]> {
  const setup = await project.setup({ retry: true });
  if (!setup.enabled) return disabledStatus(project);
  // Only editors read the schema, and a hook will say if the directory cannot be written.
  await writeProjectSchema(project).catch(() => undefined);
  return [...setup.problems, ...runtimeProblems(project.root, cwd, renewed)];
}
