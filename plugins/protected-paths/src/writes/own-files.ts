import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { FullProjectContext } from "@cuecard/core";

/** The absolute paths of the files that keep the guards running: cuecard's own, and every host's hook files. */
export function listOwnFiles(context: FullProjectContext<unknown>): string[] {
  const hookFiles = context.hosts.flatMap((host) => host.hookFiles);
  const paths = [...context.ownPaths(), ...hookFiles].map((path) => resolve(context.root, path));
  // Most of these files do not exist, and a thrown error costs more than a second call.
  const resolved = paths.filter((path) => existsSync(path)).map((path) => realpathSync.native(path));
  return [...new Set([...paths, ...resolved])];
}
