import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

export function findConfigDirectory(env: Environment): string {
  const home = homeDirectory(env);
  return env.QWEN_HOME?.replace(/^~(?=$|[\\/])/, () => home) || join(home, ".qwen");
}

export function userFiles(env: Environment): { hooks: string; mcp: string } {
  const settings = join(findConfigDirectory(env), "settings.json");
  return { hooks: settings, mcp: settings };
}
