import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

export function userFiles(env: Environment): { hooks: string } {
  const directory = env.PI_CODING_AGENT_DIR || join(homeDirectory(env), ".pi", "agent");
  return { hooks: join(directory, "extensions", "cuecard.js") };
}
