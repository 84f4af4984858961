import type { Diagnostic } from "@cuecard/core";
import { cloneKey, countResidents, findResidentObstacle, launcherPath } from "@cuecard/hooks/launcher";
import { globalLauncherPath, type Project } from "@cuecard/runtime";

export interface ResidentHealth {
  enabled: boolean;
  /** How many run now for this clone or the global entries: one for each host process that has fired a hook. */
  running: number;
}

export function checkResident(project: Project | undefined): {
  health: ResidentHealth;
  text: string;
  status: Diagnostic[];
} {
  // A Windows shell cannot reach a resident without starting a program, which is the cost that a resident saves.
  if (process.platform === "win32") {
    return { health: { enabled: false, running: 0 }, text: "off on Windows, where each hook starts Node", status: [] };
  }
  const launchers = project ? [launcherPath(project.root), globalLauncherPath(project.env)] : [];
  const running = launchers.reduce((sum, path) => sum + countResidents(cloneKey(path), project?.env ?? {}), 0);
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
