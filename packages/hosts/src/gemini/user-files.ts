import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

export function userFiles(env: Environment): { hooks: string; mcp: string } {
  const settings = join(env.GEMINI_CLI_HOME || homeDirectory(env), ".gemini", "settings.json");
  return { hooks: settings, mcp: settings };
}
