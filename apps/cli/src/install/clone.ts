import { existsSync } from "node:fs";
import { join } from "node:path";
import { findRoot, launcherDirectory } from "@cuecard/engine/internal";
import { findWorktree } from "@cuecard/files";
import { findOnPath } from "@cuecard/hooks";
import { HOSTS } from "@cuecard/hosts";
import { INSTALLERS, type Installer, LAUNCHER_FILE } from "@cuecard/hosts/install";
import type { Paint } from "../output.ts";
import type { Edits, TouchedFile } from "./edits.ts";

/** Where the config is, or would go. */
export const installRoot = (cwd: string): string => findRoot(cwd) ?? findWorktree(cwd)?.root ?? cwd;

export const launcherPath = (root: string): string => join(launcherDirectory(root), LAUNCHER_FILE);

export const installerOf = (id: string): Installer => INSTALLERS[id] as Installer;

export const installedHosts = (root: string): string[] =>
  HOSTS.map(({ id }) => id).filter((id) => installerOf(id).entries(root).length > 0);

/** The hosts that the project shows signs of, or that are on PATH. */
export function detectHosts(root: string): string[] {
  const isUsed = (id: string): boolean => installerOf(id).signs.some((sign) => existsSync(join(root, sign)));
  return HOSTS.filter(({ id, launch = [] }) => isUsed(id) || findOnPath(launch[0] ?? id)).map(({ id }) => id);
}

const EXCLUSION = "\n# Added by cuecard init.\n**/.claude/settings.local.json\n";

/** Keeps the one host file that is personal out of git, without touching the project's own .gitignore. */
export function excludeLocalSettings(root: string, edits: Edits, isExcluded: boolean): void {
  const worktree = findWorktree(root);
  if (!worktree) return;
  edits.change(join(worktree.commonDirectory, "info", "exclude"), (text) => {
    if (!isExcluded) return text.replace(EXCLUSION, "");
    return text.includes(EXCLUSION) ? text : text + EXCLUSION;
  });
}

export function touchedText(files: TouchedFile[], isDryRun: boolean, paint: Paint): string {
  const lines = files.map(({ path, change }) => `  ${paint(change === "removed" ? "red" : "green", change)}  ${path}`);
  if (lines.length === 0) return "Nothing to change.";
  return [...(isDryRun ? ["A real run would leave these:"] : []), ...lines].join("\n");
}
