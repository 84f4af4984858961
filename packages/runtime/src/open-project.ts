import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic, Environment } from "@cuecard/core";
import type {
  CompiledConfig,
  Project as EngineProject,
  LoadOptions,
  PluginSources,
  ProjectFiles,
} from "@cuecard/engine/internal";
import { readTextFile } from "@cuecard/files";
import type { HostDefinition } from "@cuecard/hosts";
import { cliWords } from "./cli-words.ts";
import { globalDirectory, globalLauncherPath } from "./global-directory.ts";
import type { Installation } from "./installation.ts";
import { findDefinition, loadHosts } from "./load-hosts.ts";
import { TRUSTED_ONLY_OPTION, TRUSTED_ONLY_VARIABLE } from "./trust.ts";

/** A project as one host meets it, in one environment. */
export interface Project extends EngineProject {
  /** The config when the project was opened. */
  config: CompiledConfig;
  /** The built-in hosts, and those that the config adds. */
  definitions: HostDefinition[];
  hostProblems: Diagnostic[];
}

export interface OpenOptions extends LoadOptions {
  env: Environment;
  /** A host's id. The default is the first. */
  host?: string | undefined;
  /** Set where the host has loaded cuecard into its own process, and so is given the tools directly. */
  isInProcess?: boolean;
  /** Whether the repository's own plugin code may run. By default it may, except through a global entry in a clone that is not trusted. */
  isTrusted?: boolean;
  /** The process of the host, where that is known. */
  hostPid?: number | undefined;
  /** The time, in milliseconds since the epoch, past which others' plugins are not waited for. */
  deadline?: number | undefined;
  /** The project's files, where this event has already opened them. */
  files?: ProjectFiles | undefined;
}

export async function openProject(
  installation: Installation,
  sources: PluginSources,
  base: ProjectFiles,
  options: OpenOptions,
): Promise<Project> {
  const { env, deadline, isInProcess = false } = options;
  const config = await base.loadConfig(options);
  const { definitions, problems } = await loadHosts(config.hosts, sources);
  const definition = findDefinition(definitions, options.host);
  const project: EngineProject = {
    ...base,
    sources: deadline ? { ...sources, deadline } : sources,
    runtimePaths: [installation.hookFile, ...listGlobalPaths(definitions, env)],
    env: options.isTrusted === false ? { ...env, [TRUSTED_ONLY_VARIABLE]: "1" } : env,
    host: definition.capabilities,
    hosts: definitions.map(({ capabilities }) => capabilities),
    // All hosts' tags, so that a block has the same bytes wherever it is sent.
    wrapperTags: definitions.flatMap(({ wrapperTags }) => wrapperTags ?? []),
    fallback: isInProcess ? base.fallback : undefined,
    hostPid: isInProcess ? process.pid : options.hostPid,
    cli() {
      const words = cliWords(installation.cliFile, env, definition.hasLoginShell);
      return withholdsCode(config) ? `${words} ${TRUSTED_ONLY_OPTION}` : words;
    },
    hasTools: () => isInProcess || listMcpFiles(base.root, definition, env).some(hasMcpServer),
  };
  return { ...project, config, definitions, hostProblems: problems };
}

/** Whether the repository names code that does not run until the user trusts it. */
export const withholdsCode = ({ problems }: CompiledConfig): boolean =>
  problems.some(({ code }) => code === "project_untrusted");

/** The files of a global install, which an agent must not change unasked. */
function listGlobalPaths(definitions: HostDefinition[], env: Environment): string[] {
  if (!existsSync(globalLauncherPath(env))) return [];
  return [globalDirectory(env), ...definitions.flatMap(({ userFiles }) => userFiles?.(env).hooks ?? [])];
}

function listMcpFiles(root: string, { mcpFile, userFiles }: HostDefinition, env: Environment): string[] {
  const users = existsSync(globalLauncherPath(env)) ? userFiles?.(env).mcp : undefined;
  return [mcpFile && join(root, mcpFile), users].flatMap((path) => path || []);
}

function hasMcpServer(path: string): boolean {
  try {
    // The server's name, as a key in JSON or a table in TOML.
    return /"cuecard"\s*:|\[\w+\.cuecard\]/.test(readTextFile(path) ?? "");
  } catch {
    return false;
  }
}
