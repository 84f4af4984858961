import type { Diagnostic } from "@cuecard/core";
import { cloneKey, countResidents, findResidentObstacle, launcherPath } from "@cuecard/hooks/launcher";
import type { Project } from "@cuecard/runtime";

export interface ResidentHealth {
  enabled: boolean;
  /** How many run for this clone now: one for each host process that has fired a hook. */
  running: number;
}

export function checkResident(project: Project | undefined): {
  health: ResidentHealth;
  text: string;
  status: Diagnostic[];
} {
  const running = project ? countResidents(cloneKey(launcherPath(project.root)), project.env) : 0;
  if (!project?.config.resident) return { health: { enabled: false, running }, text: "off", status: [] };
  const health = { enabled: true, running };
  const obstacle = findResidentObstacle(project.env);
  if (!obstacle) return { health, text: `on, ${running || "none"} running`, status: [] };
  const diagnostic: Diagnostic = {
    severity: "info",
    code: "resident_unavailable",
    message: `Each hook starts Node, which is slower, since ${obstacle}.`,
    target: "resident",
    fix: "Mend that, or point XDG_RUNTIME_DIR at a directory of your own.",
  };
  return { health, text: "cannot run here", status: [diagnostic] };
}
