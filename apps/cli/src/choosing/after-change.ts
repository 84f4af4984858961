import type { Diagnostic } from "@cuecard/core";
import type { Project } from "@cuecard/engine/internal";
import { installedHosts, installerOf } from "../install/clone.ts";
import { writeProjectSchema } from "../install/config-schema.ts";

/** Brings what is made from the config up to date, and gives what the user should still see to. */
export async function afterChange(project: Project): Promise<Diagnostic[]> {
  const setup = await project.setup({ retry: true });
  if (!setup.enabled) {
    const message = "The config says enabled: false, so no plugin runs.";
    return [{ severity: "warning", code: "config_disabled", message, fix: "Set enabled: true in the config." }];
  }
  // Only editors read the schema.
  await writeProjectSchema(project).catch(() => undefined);
  const entries = installedHosts(project.root).flatMap((id) => installerOf(id).entries(project.root));
  if (!entries.some((entry) => entry.includes("cuecard_file="))) return setup.problems;
  const message = "The hosts run a file made by cuecard build, which holds the plugins that were on when it was made.";
  const fix = "Make it again with: cuecard build --out FILE";
  return [...setup.problems, { severity: "warning", code: "runtime_outdated", message, fix }];
}
