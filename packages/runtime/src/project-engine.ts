import { type CompiledConfig, type ProjectEngine, toEngine } from "@cuecard/engine/internal";
import type { Project } from "./open-project.ts";

/** The engine of a project under another compiled config. */
export function withConfig(project: Project, config: CompiledConfig): ProjectEngine {
  return toEngine({ ...project, loadConfig: async () => config });
}
