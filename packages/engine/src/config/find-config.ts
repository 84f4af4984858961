import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DiagnosticError } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";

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

export function configMissing(directory: string): DiagnosticError {
  const places = [directory, findWorktree(directory)?.root ?? directory].filter((place) => existsSync(place));
  const paths = places.flatMap((place) => readdirSync(place).map((name) => join(place, name)));
  const misnamed = paths.find((path) => /[\\/]\.?cuecard\.ya?ml(\.txt)?$/i.test(path));
  return new DiagnosticError({
    code: "config_missing",
    message: `There is no ${CONFIG_FILE} in ${directory} or above it in this worktree.`,
    fix: misnamed ? `Rename ${misnamed} to ${CONFIG_FILE}.` : "cuecard init",
  });
}
