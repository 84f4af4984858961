import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "@cuecard/core";
import { isListening, isPrivate, RUN_DIRECTORY_NAME, readPointer } from "./layout.ts";

/** As the launcher finds it. */
const findRunDirectory = (env: Environment): string =>
  join(env.XDG_RUNTIME_DIR || env.TMPDIR || "/tmp", RUN_DIRECTORY_NAME);

/** How many residents run for the clone with this key. */
export function countResidents(cloneKey: string, env: Environment): number {
  const directory = findRunDirectory(env);
  const pointers = isPrivate(directory) ? readdirSync(directory).filter((name) => name.endsWith(`.${cloneKey}`)) : [];
  return pointers.filter((name) => isListening(readPointer(join(directory, name)) ?? directory)).length;
}

/** Why no resident can run in this environment, if none can. */
export function findResidentObstacle(env: Environment): string | undefined {
  const directory = findRunDirectory(env);
  if (existsSync(directory) && !isPrivate(directory)) return `${directory} is not a directory that only you can enter`;
  const place = existsSync(directory) ? directory : dirname(directory);
  try {
    accessSync(place, constants.W_OK);
  } catch {
    return `${place} cannot be written`;
  }
  const trial = join(place, `${process.pid}.cuecard-trial`);
  const { status } = spawnSync("mkfifo", [trial], { env, stdio: "ignore" });
  rmSync(trial, { force: true });
  return status === 0 ? undefined : `mkfifo cannot make a named pipe in ${place}`;
}
