import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment, Host } from "@cuecard/core";
import { HOST_DEFINITIONS, type HostDefinition, type Installer, type OtherTools } from "@cuecard/hosts";
import { GLOBAL_DIRECTORY, installedRuntime } from "@cuecard/hosts/install";
import type { Project } from "@cuecard/runtime";
import { findDefinition, findOnPath, KNOWN_MCP_TOOLS } from "@cuecard/runtime";
import { findProject, type Invocation, requireProject } from "../cli-command.ts";

/** A host, with its installer loaded. */
export interface KnownHost extends Host {
  definition: HostDefinition;
  installer: Installer;
}

/** The built-in hosts, and those that the project's config adds. */
export async function loadHosts(invocation: Invocation): Promise<KnownHost[]> {
  const definitions = (await findProject(invocation))?.definitions ?? HOST_DEFINITIONS;
  return Promise.all(
    definitions.map(async (definition) => ({
      ...definition.capabilities,
      definition,
      installer: await definition.installer(),
    })),
  );
}

/** The hosts with these ids, each once. Throws `usage` for an id that none has. */
export function pickHosts(hosts: KnownHost[], ids: string[]): KnownHost[] {
  const definitions = hosts.map(({ definition }) => definition);
  const picked = [...new Set(ids)].map((id) => findDefinition(definitions, id));
  return picked.flatMap((definition) => hosts.filter((host) => host.definition === definition));
}

export const installedHosts = (hosts: KnownHost[], root: string): KnownHost[] =>
  hosts.filter(({ installer }) => listProjectEntries(installer, root).length > 0);

/** In the home directory a project's hook files are the user's own, whose global entries are not a project's. */
export function listProjectEntries(installer: Installer, root: string): string[] {
  const isGlobal = (entry: string): boolean => entry.includes(GLOBAL_DIRECTORY);
  return installer.entries(root).filter((entry) => !isGlobal(entry));
}

/** The project as the host with this id meets it, or else as the first one that is installed does. */
export async function requireProjectAs(invocation: Invocation, id: string | undefined): Promise<Project> {
  const { root } = await requireProject(invocation);
  const [firstInstalled] = id === undefined ? installedHosts(await loadHosts(invocation), root) : [];
  return requireProject(invocation, id ?? firstInstalled?.id);
}

/** The built files that the hosts' entries run, relative to the worktree's root. */
export const installedRuntimes = (hosts: KnownHost[], root: string): string[] => [
  ...new Set(hosts.flatMap(({ installer }) => installedRuntime(installer, root) ?? [])),
];

/** The hosts that the project shows signs of, or that are on PATH. */
export function detectHosts(hosts: KnownHost[], root: string, env: Environment): KnownHost[] {
  const isUsed = ({ installer }: KnownHost): boolean => installer.signs.some((sign) => existsSync(join(root, sign)));
  return hosts.filter((host) => isUsed(host) || findOnPath(host.launch?.[0] ?? host.id, env));
}

/** The tools beyond a host's own that need hooks. */
export function listOtherTools(project: Project | undefined): OtherTools {
  return { mcp: Object.keys(KNOWN_MCP_TOOLS), named: Object.keys(project?.config.tools ?? {}) };
}
