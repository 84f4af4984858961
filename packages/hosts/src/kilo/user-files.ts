import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";

export function userFiles(env: Environment): { hooks: string } {
  const configHome = env.XDG_CONFIG_HOME || join(homeDirectory(env), ".config");
  return { hooks: join(configHome, "kilo", "plugins", "cuecard.js") };
}
