import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const CONFIG_FILE = "cuecard.yaml";
export const LOCAL_CONFIG_FILE = "cuecard.local.yaml";

/** The nearest directory with a config, from `directory` up to the root of its worktree. */
export function findRoot(directory: string): string | undefined {
  for (let current = resolve(directory); ; current = dirname(current)) {
    if (existsSync(join(current, CONFIG_FILE)) || existsSync(join(current, LOCAL_CONFIG_FILE))) {
      return realpathSync.native(current);
    }
    if (dirname(current) === current || existsSync(join(current, ".git"))) return undefined;
  }
}
