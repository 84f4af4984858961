import type { Diagnostic } from "@cuecard/core";
import type { Project } from "@cuecard/engine/internal";

/** Says so where cuecard is switched off, since a command's answer would else mislead. */
export async function disabledStatus(project: Project): Promise<Diagnostic[]> {
  if ((await project.setup({ dryRun: true })).enabled) return [];
  const message = "The config says enabled: false, so hooks do nothing.";
  const fix = "Delete that line from cuecard.local.yaml or cuecard.yaml.";
  return [{ severity: "info", code: "config_disabled", message, target: "enabled", fix }];
}
