import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

function findClineDirectory(env: Environment): string {
  return env.CLINE_DIR?.trim() || join(homeDirectory(env), ".cline");
}

export function userFiles(env: Environment): { hooks: string } {
  return { hooks: join(findClineDirectory(env), "plugins", "cuecard.js") };
}

/** Where Cline saves its sessions, each in a folder of its own. */
export function findSessionsDirectory(env: Environment): string {
  const data = env.CLINE_DATA_DIR?.trim() || join(findClineDirectory(env), "data");
  return env.CLINE_SESSION_DATA_DIR?.trim() || join(data, "sessions");
}
