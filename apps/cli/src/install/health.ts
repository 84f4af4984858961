import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Diagnostic, diagnosticOf, type Environment, type Host } from "@cuecard/core";
import { readTextFile } from "@cuecard/files";
import { listLauncherFiles, renderLauncherFiles } from "@cuecard/hooks/launcher";
import type { InstallOptions, OtherTools, Patch } from "@cuecard/hosts";
import { installedRuntime, LAUNCHER_FILE } from "@cuecard/hosts/install";
import type { Project } from "@cuecard/runtime";
import { lastSeen, STATE_DIRECTORY } from "@cuecard/runtime";
import type { Invocation } from "../cli-command.ts";
import { pluginsBuiltInto } from "../standalone/runtime-header.ts";
import { worktreeRoot } from "./clone.ts";
import { SIZE_LIMIT } from "./edits.ts";
import { type KnownHost, listOtherTools, listProjectEntries } from "./hosts.ts";
import { describeLostApproval } from "./lost-approval.ts";
import { reachesCuecard } from "./probe-entry.ts";
import { isPrivateInstall, listUsablePatches } from "./project.ts";

export interface HostHealth {
  id: string;
  installed: boolean;
  /** Whether its entries, run as the host runs them, reach cuecard. */
  runs?: boolean;
  /** Left out where the host's trust cannot be read. */
  trusted?: boolean;
  /** Set where the host has the entries of `init --global`. The facts above are theirs if the project has none. */
  global?: { runs?: boolean; trusted?: boolean };
  /** When the host last fired a hook, in ISO 8601. */
  lastSeen?: string;
  /** What it cannot do, from the table of capabilities. */
  gaps: string[];
}

/** A repository can hold a folder that looks like git's own directory, with a launcher in it. git then ignores that. */
const NO_EMBEDDED_REPOSITORY = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "safe.bareRepository",
  GIT_CONFIG_VALUE_0: "explicit",
};

/** What the user has still to do before the host runs the entries that `init` has written. */
export function stepsLeft(host: KnownHost, root: string, env: Environment, wasTrusted = false): Diagnostic[] {
  const { obstacles, isTrusted, trustStep } = host.installer;
  const trusted = isTrusted?.(root, env);
  const trust =
    wasTrusted && trusted === false ? describeLostApproval(host, trustStep) : trustDiagnostic(host, trusted);
  return [obstacles?.(root, env) ?? [], trust ?? []].flat();
}

/** The step that the user has still to take, unless the host's own records show it taken. */
function trustDiagnostic(host: KnownHost, trusted: boolean | undefined): Diagnostic | undefined {
  const { trustStep } = host.installer;
  if (!trustStep || trusted) return undefined;
  const until = trusted === false ? "until you approve them" : "only in a folder that you trust";
  const message = `${host.title} ${trusted === false ? "will not run" : "runs"} cuecard's hooks ${until}.`;
  return {
    severity: trusted === false ? "warning" : "info",
    code: "host_untrusted",
    message,
    target: host.id,
    fix: trustStep,
  };
}

/** The project whose hosts are checked. */
export interface Site {
  root: string;
  env: Environment;
  stateDirectory: string;
  otherTools: OtherTools;
  /** Set where a launcher that this copy of cuecard did not write lies in the tree, and so may have come with it. */
  hasForeignLauncher: boolean;
  isPrivate: boolean;
}

export async function describeSite(
  invocation: Invocation,
  root: string,
  project: Project | undefined,
  hosts: KnownHost[],
): Promise<Site> {
  const inTree = join(root, STATE_DIRECTORY, "cuecard", LAUNCHER_FILE);
  const definitions = hosts.map(({ definition }) => definition);
  const launcher = { definitions, scope: "project", env: invocation.env } as const;
  const found = listLauncherFiles(inTree).filter((file) => existsSync(file));
  const ours =
    found.length > 0 ? await renderLauncherFiles(inTree, invocation.runtime.installation.hookFile, launcher) : {};
  const hasForeignLauncher = found.some((file) => readTextFile(file) !== ours[file]?.replaceAll("\r\n", "\n"));
  const stateDirectory = project?.stateDirectory ?? join(root, STATE_DIRECTORY);
  const isPrivate = isPrivateInstall(hosts, root);
  return {
    root,
    env: invocation.env,
    stateDirectory,
    otherTools: listOtherTools(project),
    hasForeignLauncher,
    isPrivate,
  };
}

export function hostHealth(host: KnownHost, site: Site): { health: HostHealth; status: Diagnostic[] } {
  const { root, env } = site;
  const { installer } = host;
  const entries = listProjectEntries(installer, root);
  const gaps = [
    !host.ask && "cannot ask: an ask becomes a refusal, which cuecard allow lifts",
    !host.stop && "cannot refuse a stop",
    !host.subdirectories &&
      !installer.forUser?.(env).entries().length &&
      "runs the hooks only when started in the root",
    host.subagents === "indistinct" && "cannot tell its subagents apart",
    ...(host.definition.gaps ?? []),
  ].filter((gap) => gap !== false);
  const health: HostHealth = { id: host.id, installed: entries.length > 0, gaps };
  if (!health.installed) return { health, status: [] };

  const runtime = installedRuntime(installer, root);
  const patches = listUsablePatches([host], root, env, site.isPrivate);
  const status = [
    ...settingsProblems(host, patches, root, { runtime, otherTools: site.otherTools }),
    ...(installer.obstacles?.(root, env) ?? []),
  ];
  const hookEnv = { ...env, ...NO_EMBEDDED_REPOSITORY, ...installer.probeEnvironment?.(root) };
  const installed = { installer, entries, patches: installer.patches, options: { runtime } };
  health.runs = !site.hasForeignLauncher && reachesCuecard(installed, root, hookEnv);
  // A built file that is missing is reported once, for all the hosts.
  if (!health.runs && !(runtime && !pluginsBuiltInto(join(worktreeRoot(root), runtime)))) {
    const cause = runtime
      ? `node is not on PATH, or ${runtime} is damaged`
      : "the entry has been changed, or this clone has no working launcher and cuecard-hook is not on PATH";
    const message = `${host.title}'s entry does not reach cuecard: ${cause}.`;
    const fix = runtime ? "Put node on PATH, or build the file again." : reinstall(host);
    status.push({ severity: "error", code: "host_entry_broken", message, target: host.id, fix });
  }
  const trusted = installer.isTrusted?.(root, env);
  const seen = lastSeen(site.stateDirectory, host.id);
  const trust = trusted === false || !seen ? trustDiagnostic(host, trusted) : undefined;
  return {
    health: { ...health, ...(trusted !== undefined && { trusted }), ...(seen && { lastSeen: seen.toISOString() }) },
    status: trust ? [...status, trust] : status,
  };
}

const reinstall = ({ id }: Host): string => `cuecard init --host ${id}`;

/** The files that `init` would change, and those that do not parse, which hosts pass over without a word. */
export function settingsProblems(
  host: KnownHost,
  patches: Patch[],
  root: string,
  options: InstallOptions,
): Diagnostic[] {
  const fix = options.global ? `${reinstall(host)} --global` : reinstall(host);
  const problems = patches.flatMap(({ file, add, isPersonal }): Diagnostic[] => {
    try {
      const text = readTextFile(resolve(root, file), SIZE_LIMIT) ?? "";
      if (add(text, options) === text || (isPersonal && !text.includes("cuecard"))) return [];
      const message = `Some of cuecard's entries in ${file} are missing, changed, or from an earlier release.`;
      return [{ severity: "warning", code: "host_entry_missing", message, target: host.id, fix }];
    } catch (error) {
      return [{ ...diagnosticOf(error, "settings_invalid"), fix: "Mend the file." }];
    }
  });
  // Two patches may share a file.
  return [...new Map(problems.map((problem) => [problem.message, problem])).values()];
}
