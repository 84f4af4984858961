import { accessSync, constants, statSync } from "node:fs";
import { delimiter, extname, isAbsolute, join } from "node:path";
import type { Environment } from "@cuecard/core";

/** The user's home directory, by the environment or else by the system's list of users. */
export function homeDirectory(env: Environment): string {
  const named = process.platform === "win32" ? env.USERPROFILE || env.HOME : env.HOME || env.USERPROFILE;
  return named || process.getBuiltinModule("node:os").homedir();
}

/**
 * The absolute path of a program on the environment's PATH, and never one in the current directory. On Windows a
 * `name` with no ending finds an `.exe` or a `.cmd`.
 */
export function findProgram(name: string, env: Environment): string | undefined {
  const directories = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);
  const names = process.platform === "win32" && extname(name) === "" ? [`${name}.exe`, `${name}.cmd`] : [name];
  return directories.flatMap((directory) => names.map((each) => join(directory, each))).find(isProgram);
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
