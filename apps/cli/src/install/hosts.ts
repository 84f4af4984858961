import { existsSync } from "node:fs";
import { join } from "node:path";
import { findOnPath } from "@cuecard/hooks";
import { HOSTS } from "@cuecard/hosts";
import { INSTALLERS, type Installer, installedRuntime } from "@cuecard/hosts/install";

export const installerOf = (id: string): Installer => INSTALLERS[id] as Installer;

export const installedHosts = (root: string): string[] =>
  HOSTS.map(({ id }) => id).filter((id) => installerOf(id).entries(root).length > 0);

/** The built files that the hosts' entries run, relative to the worktree's root. */
export const installedRuntimes = (root: string): string[] => [
  ...new Set(HOSTS.flatMap(({ id }) => installedRuntime(installerOf(id), root) ?? [])),
];

/** The hosts that the project shows signs of, or that are on PATH. */
export function detectHosts(root: string): string[] {
  const isUsed = (id: string): boolean => installerOf(id).signs.some((sign) => existsSync(join(root, sign)));
  return HOSTS.filter(({ id, launch = [] }) => isUsed(id) || findOnPath(launch[0] ?? id)).map(({ id }) => id);
}
