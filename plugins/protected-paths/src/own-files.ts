import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { ProjectContext } from "@cuecard/core";

/** The absolute paths of the files that keep the guards running: cuecard's own, and every host's hook files. */
export function ownFiles(context: ProjectContext<unknown>): string[] {
  const hookFiles = context.hosts.flatMap((host) => host.hookFiles);
  const paths = [...context.ownPaths(), ...hookFiles].map((path) => resolve(context.root, path));
  return [...new Set(paths.flatMap((path) => [path, realPathOf(path)]))];
}

function realPathOf(path: string): string {
  // Most of these files do not exist, and a thrown error costs more than a second call.
  return existsSync(path) ? realpathSync.native(path) : path;
}
