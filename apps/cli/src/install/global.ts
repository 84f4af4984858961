import { existsSync, rmdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { type CommandResult, type Diagnostic, DiagnosticError, type Environment } from "@cuecard/core";
import { homeDirectory, isWithin, relativePath } from "@cuecard/files";
import { listLauncherFiles, renderLauncherFiles } from "@cuecard/hooks/launcher";
import type { InstallOptions, UserInstaller } from "@cuecard/hosts";
import { findOnPath, globalDirectory, globalLauncherPath, userConfigFile } from "@cuecard/runtime";
import { readUserConfig } from "@cuecard/runtime/config-files";
import { recordOf } from "../choosing/config-edits.ts";
import type { Invocation } from "../cli-command.ts";
import { Edits, type TouchedFile } from "./edits.ts";
import { type KnownHost, listOtherTools, pickHosts } from "./hosts.ts";
import { describeLostApproval } from "./lost-approval.ts";
import { keepOriginals, restoreOriginals } from "./originals.ts";
import { touchedText } from "./touched-text.ts";

/** A host that can be installed in the user's own settings. */
export interface UserHost extends KnownHost {
  user: UserInstaller;
}

export function listUserHosts(hosts: KnownHost[], env: Environment): UserHost[] {
  return hosts.flatMap((host) => {
    const user = host.installer.forUser?.(env);
    return user ? [{ ...host, user }] : [];
  });
}

export const isInstalledForUser = ({ user }: UserHost): boolean => user.entries().length > 0;

/** The hosts with these ids. Throws `usage` for one that has no settings for all projects. */
export function pickUserHosts(known: KnownHost[], ids: string[], env: Environment): UserHost[] {
  const picked = pickHosts(known, ids);
  const unable = picked.find(({ installer }) => !installer.forUser);
  if (!unable) return listUserHosts(picked, env);
  const message = `cuecard cannot be installed for ${unable.title} in all repositories at once.`;
  throw new DiagnosticError({ code: "usage", message, fix: `In each project, run: cuecard init --host ${unable.id}` });
}

/** The hosts that have settings in the user's home, or are on PATH. */
export function detectUserHosts(hosts: UserHost[], env: Environment): UserHost[] {
  return hosts.filter((host) => existsSync(host.user.directory) || findOnPath(host.launch?.[0] ?? host.id, env));
}

/** The same in every repository, so only the user's own config may name tools. */
export function readGlobalOptions(env: Environment): InstallOptions {
  const named = Object.keys(recordOf(recordOf(readUserConfig(env).value).tools));
  return { global: true, otherTools: { ...listOtherTools(undefined), named } };
}

export interface GlobalInstall {
  known: KnownHost[];
  hosts: UserHost[];
  mcp?: boolean;
  /** Written if the user has no config. */
  starter?: string;
  isDryRun?: boolean;
}

/** Puts the entries into the user's settings. Gives the files that it changed, by their absolute paths. */
export async function installGlobally({ env, runtime }: Invocation, install: GlobalInstall): Promise<TouchedFile[]> {
  const { known, hosts, mcp, starter } = install;
  const edits = new Edits(homeDirectory(env));
  if (starter && !existsSync(userConfigFile(env))) edits.put(userConfigFile(env), starter);
  const options = { ...readGlobalOptions(env), mcp };
  const patches = hosts.flatMap(({ installer }) => installer.forUser?.(env, options).patches ?? []);
  for (const patch of patches) edits.change(patch.file, (text) => patch.add(text, options));
  if (hosts.length > 0) {
    const definitions = known.map(({ definition }) => definition);
    const launcher = { definitions, scope: "global", env } as const;
    const files = await renderLauncherFiles(globalLauncherPath(env), runtime.installation.hookFile, launcher);
    for (const [file, text] of Object.entries(files)) edits.put(file, text);
  }
  if (!install.isDryRun) {
    edits.apply();
    keepOriginals(globalDirectory(env), edits, patches);
  }
  return listTouched(edits, env);
}

export function uninstallGlobally(
  invocation: Invocation,
  known: KnownHost[],
  ids: string[],
  isDryRun: boolean,
): CommandResult {
  const { env } = invocation;
  const all = listUserHosts(known, env);
  const hosts = ids.length > 0 ? pickUserHosts(known, ids, env) : all;
  const isLast = all.filter(isInstalledForUser).every((host) => hosts.some(({ id }) => id === host.id));

  const edits = new Edits(homeDirectory(env));
  for (const patch of hosts.flatMap(({ user }) => user.patches)) edits.change(patch.file, patch.remove);
  restoreOriginals(globalDirectory(env), edits);
  if (isLast) for (const file of listLauncherFiles(globalLauncherPath(env))) edits.put(file, undefined);
  if (!isDryRun) {
    edits.apply();
    if (isLast) removeOriginals(globalDirectory(env));
  }
  const files = listTouched(edits, env);
  return { data: { files }, text: renderGlobalFiles(files, isDryRun, invocation) };
}

function removeOriginals(directory: string): void {
  rmSync(join(directory, "originals.json"), { force: true });
  try {
    rmdirSync(directory);
  } catch {
    // It is gone already, or holds the list of trusted clones.
  }
}

function listTouched(edits: Edits, env: Environment): TouchedFile[] {
  return edits.touched.map((file) => ({ ...file, path: resolve(homeDirectory(env), file.path) }));
}

export function abbreviateHome(path: string, env: Environment): string {
  const home = homeDirectory(env);
  return isWithin(home, path) ? `~/${relativePath(home, path)}` : path;
}

export function renderGlobalFiles(files: TouchedFile[], isDryRun: boolean, { env, output }: Invocation): string {
  const shown = files.map((file) => ({ ...file, path: abbreviateHome(file.path, env) }));
  return touchedText(shown, isDryRun, output.paint);
}

/** What the user has still to do before the host runs the global entries. */
export function listGlobalSteps(host: UserHost, wasTrusted = false): Diagnostic[] {
  const { id, title, user } = host;
  const obstacles = user.obstacles?.() ?? [];
  if (!user.trustStep || user.isTrusted?.()) return obstacles;
  if (wasTrusted) return [...obstacles, describeLostApproval(host, user.trustStep)];
  const message = `${title} will not run cuecard's global hooks until you approve them.`;
  return [...obstacles, { severity: "warning", code: "host_untrusted", message, target: id, fix: user.trustStep }];
}
