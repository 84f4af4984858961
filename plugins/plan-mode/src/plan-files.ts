import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { Context } from "@cuecard/core";
import { remembered } from "./mode.ts";
import type { PlanModeOptions } from "./options.ts";

/** A test of whether an absolute path is a directory for plans, or lies in one. */
export function planFileTest(context: Context<PlanModeOptions>): (path: string) => boolean {
  const named = [...remembered(context).planDirectories, ...context.options.planDirectories];
  const directories = named.map((path) => resolve(context.root, path)).flatMap((path) => [path, realPathOf(path)]);
  return (path) => directories.some((directory) => (path + sep).startsWith(directory + sep));
}

// The directory may not exist yet, while one above it is a symlink.
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}
