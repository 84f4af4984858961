import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Environment } from "@cuecard/core";

/** The user's home directory, by the environment or else by the system's list of users. */
export function homeDirectory(env: Environment): string {
  const named = process.platform === "win32" ? env.USERPROFILE || env.HOME : env.HOME || env.USERPROFILE;
  return named || process.getBuiltinModule("node:os").homedir();
}

/** The absolute path of a program on the environment's PATH. `name` includes any ending, such as `.exe`. */
export function findProgram(name: string, env: Environment): string | undefined {
  const directories = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);
  return directories.map((directory) => join(directory, name)).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
