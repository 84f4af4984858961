import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

/** Where Copilot CLI keeps the user's settings, hooks and sessions. */
export function findConfigDirectory(env: Environment): string {
  return env.COPILOT_HOME || join(homeDirectory(env), ".copilot");
}

export function userFiles(env: Environment): { hooks: string; mcp: string } {
  const directory = findConfigDirectory(env);
  return { hooks: join(directory, "hooks", "cuecard.json"), mcp: join(directory, "mcp-config.json") };
}
