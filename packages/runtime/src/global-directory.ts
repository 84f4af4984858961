import { join } from "node:path";
import type { Environment } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";
import { GLOBAL_DIRECTORY, LAUNCHER_FILE } from "@cuecard/hosts/install";

/** Which entry cuecard was reached through: a project's own, or one in the user's settings. */
export type Scope = "project" | "global";

/** Holds the global entries' launcher, and the list of trusted clones. */
export const globalDirectory = (env: Environment): string => join(homeDirectory(env), GLOBAL_DIRECTORY);

export const globalLauncherPath = (env: Environment): string => join(globalDirectory(env), LAUNCHER_FILE);
