import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";
import { configDirectory } from "./config-directory.ts";

export function userFiles(env: Environment): { hooks: string; mcp: string } {
  return {
    hooks: join(configDirectory(env), "settings.json"),
    mcp: join(env.CLAUDE_CONFIG_DIR || homeDirectory(env), ".claude.json"),
  };
}
