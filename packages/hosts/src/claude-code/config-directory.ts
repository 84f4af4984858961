import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

/** Where Claude Code keeps the user's settings, plans and tasks. */
export function configDirectory(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeDirectory(env), ".claude");
}
