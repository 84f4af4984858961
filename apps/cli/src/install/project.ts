import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic, Environment } from "@cuecard/core";
import { launcherPath, renderLauncherFiles } from "@cuecard/hooks/launcher";
import type { Patch } from "@cuecard/hosts";
import { CONFIG_FILE, LOCAL_CONFIG_FILE, launcherDirectory } from "@cuecard/runtime";
import { findProject, type Invocation } from "../cli-command.ts";
import type { Edits } from "./edits.ts";
import { excludePersonalFiles, excludePrivateFiles, isAnyPrivate, listIgnored, listTracked } from "./exclusions.ts";
import { type KnownHost, listOtherTools } from "./hosts.ts";
import { keepOriginals } from "./originals.ts";

export interface ProjectInstall {
  root: string;
  known: KnownHost[];
  hosts: KnownHost[];
  runtime: string | undefined;
  mcp?: boolean;
  /** Leaves nothing for git to see. */
  isPrivate: boolean;
  isDryRun?: boolean;
}

export const listPatches = (hosts: KnownHost[]): Patch[] => hosts.flatMap(({ installer }) => installer.patches);

export const listFiles = (patches: Patch[]): string[] => [...new Set(patches.map(({ file }) => file))];

export const isPrivateInstall = (known: KnownHost[], root: string): boolean =>
  isAnyPrivate(listFiles(listPatches(known)), root);

/** A private install leaves alone the files that git tracks, since a change to one would show. */
export function listUsablePatches(hosts: KnownHost[], root: string, env: Environment, isPrivate: boolean): Patch[] {
  const patches = listPatches(hosts);
  const tracked = isPrivate ? listTracked(listFiles(patches), root, env) : [];
  return patches.filter(({ file }) => !tracked.includes(file));
}

/** Adds the hosts' entries and the launcher to `edits`, and applies them. Gives what the user should know. */
export async function installInProject(
  invocation: Invocation,
  edits: Edits,
  install: ProjectInstall,
): Promise<Diagnostic[]> {
  const { root, known, hosts, runtime, mcp, isPrivate } = install;
  const patches = listUsablePatches(hosts, root, invocation.env, isPrivate);
  const options = { runtime, mcp, otherTools: listOtherTools(await findProject(invocation)) };
  for (const patch of patches) edits.change(patch.file, (text) => patch.add(text, options));

  const personal = listFiles(patches.filter(({ isPersonal }) => isPersonal));
  excludePersonalFiles([...personal, LOCAL_CONFIG_FILE], root, edits, true);
  const written = listFiles(patches).filter((file) => edits.of(file).after?.includes("cuecard"));
  if (isPrivate) excludePrivateFiles([...written, ...listUncommittedConfig(root, invocation.env)], root, edits, true);
  if (!runtime && hosts.length > 0) {
    const definitions = known.map(({ definition }) => definition);
    const launcher = { definitions, scope: "project", env: invocation.env } as const;
    const files = await renderLauncherFiles(launcherPath(root), invocation.runtime.installation.hookFile, launcher);
    for (const [file, text] of Object.entries(files)) edits.put(file, text);
  }
  if (!install.isDryRun) {
    edits.apply();
    keepOriginals(launcherDirectory(root), edits, patches);
  }
  if (!isPrivate) return warnOfIgnoredFiles(hosts, root, invocation.env);
  return hosts.flatMap((host) => warnOfTrackedFiles(host, patches, root));
}

/** An earlier plain `init` may have left one. */
function listUncommittedConfig(root: string, env: Environment): string[] {
  const isUncommitted = existsSync(join(root, CONFIG_FILE)) && listTracked([CONFIG_FILE], root, env).length === 0;
  return isUncommitted ? [CONFIG_FILE] : [];
}

function warnOfTrackedFiles({ id, title, hookFiles, installer }: KnownHost, used: Patch[], root: string): Diagnostic[] {
  if (used.some(({ file }) => hookFiles.includes(file)) || installer.entries(root).length > 0) return [];
  const message = `${title} got no hooks, since git tracks ${hookFiles.join(" and ")}.`;
  const fix = `cuecard init ${installer.forUser ? "--global " : ""}--host ${id}`;
  return [{ severity: "warning", code: "host_file_tracked", message, target: id, fix }];
}

/** A hook file that git ignores is missing from every new worktree and clone. */
export function warnOfIgnoredFiles(hosts: KnownHost[], root: string, env: Environment): Diagnostic[] {
  const shared = listFiles(listPatches(hosts).filter(({ isPersonal }) => !isPersonal));
  const ignored = listIgnored(
    shared.filter((file) => existsSync(join(root, file))),
    root,
    env,
  );
  return hosts.flatMap(({ title, hookFiles }) =>
    hookFiles
      .filter((file) => ignored.includes(file))
      .map((file): Diagnostic => {
        const message = `git ignores ${file}, so ${title} is unguarded in new worktrees and clones.`;
        const fix = `Run git add --force ${file}, or cuecard init --global.`;
        return { severity: "warning", code: "host_file_ignored", message, target: file, fix };
      }),
  );
}
