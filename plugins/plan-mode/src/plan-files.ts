import { resolve, sep } from "node:path";
import type { FullContext } from "@cuecard/core";
import { realPath } from "@cuecard/files";
import { remembered } from "./mode.ts";
import type { PlanModeOptions } from "./options.ts";

/** A test of whether an absolute path is a directory for plans, or lies in one. */
export function planFileTest(context: FullContext<PlanModeOptions>): (path: string) => boolean {
  const named = [...remembered(context).planDirectories, ...context.options.planDirectories];
  const directories = named.map((path) => resolve(context.root, path)).flatMap((path) => [path, realPath(path)]);
  return (path) => directories.some((directory) => (path + sep).startsWith(directory + sep));
}
