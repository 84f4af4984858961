import type { Diagnostic } from "@cuecard/core";
import type { Project } from "@cuecard/runtime";

/** Says so where cuecard is switched off, since a command's answer would else mislead. */
export function disabledStatus(project: Project): Diagnostic[] {
  if (project.config.enabled) return [];
  const message = "The config says enabled: false, so hooks do nothing.";
  const fix = "Delete that line from cuecard.local.yaml or cuecard.yaml.";
  return [{ severity: "info", code: "config_disabled", message, target: "enabled", fix }];
}
