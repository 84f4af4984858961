import type { Diagnostic } from "@cuecard/core";
import { type Invocation, requireProject } from "../cli-command.ts";
import { disabledStatus } from "../disabled-status.ts";
import { writeProjectSchema } from "../install/config-schema.ts";
import { loadHosts } from "../install/hosts.ts";
import { runtimeProblems } from "../standalone/runtime-health.ts";

/**
 * Brings what is made from the config up to date, so that the next hook is as quick as the rest, and gives what the
 * user should still see to. `renewed` is a plugin whose code has just changed.
 */
export async function afterChange(invocation: Invocation, renewed?: string): Promise<Diagnostic[]> {
  const project = await requireProject(invocation);
  const { enabled, problems } = await project.loadConfig({ retry: true });
  if (!enabled) return disabledStatus(project);
  // Only editors read the schema, and a hook will say if the directory cannot be written.
  await writeProjectSchema(project).catch(() => undefined);
  const hosts = await loadHosts(invocation);
  return [...problems, ...project.hostProblems, ...runtimeProblems(hosts, project.root, invocation.cwd, renewed)];
}
