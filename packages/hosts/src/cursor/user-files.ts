import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

export function userFiles(env: Environment): { hooks: string; mcp: string } {
  const directory = join(homeDirectory(env), ".cursor");
  return { hooks: join(directory, "hooks.json"), mcp: join(directory, "mcp.json") };
}
