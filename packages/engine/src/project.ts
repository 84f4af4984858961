import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Environment, FullProjectContext, Host } from "@cuecard/core";
import { findWorktree, isWithin } from "@cuecard/files";
import type { CompiledConfig, PluginEntry } from "./config/compiled-config.ts";
import type { PluginSources } from "./plugins/load-plugin.ts";
import type { ProjectFiles } from "./project-files.ts";
import { readOtherWorktrees } from "./state/worktrees.ts";

/** Everything that the engine works on. */
export interface Project extends ProjectFiles {
  sources: PluginSources;
  host: Host;
  hosts: Host[];
  env: Environment;
  /** The tags that hosts wrap context in, which no delivered text may open or close. */
  wrapperTags: readonly string[];
  /** The files that the running cuecard is made of, where they are the project's to guard. */
  runtimePaths: string[];
  /** The process of the host, where that is known. */
  hostPid?: number | undefined;
  cli(): string | undefined;
  hasTools(): boolean;
}

/** Where a clone keeps the launcher that its hosts' entries run. */
export function launcherDirectory(root: string): string {
  // The entries take any `.git` directory in the root for git's, an empty one too.
  const hasDotGit = statSync(join(root, ".git"), { throwIfNoEntry: false })?.isDirectory();
  const parent = hasDotGit ? join(root, ".git") : findWorktree(root)?.commonDirectory;
  return join(parent ?? join(root, ".cuecard"), "cuecard");
}

export function projectContext(
  project: Project,
  config: CompiledConfig,
  entry: PluginEntry,
  options: unknown,
  cwd: string,
): FullProjectContext<unknown> {
  const { root, stateDirectory, hosts, env } = project;
  const directories = stateDirectory && { stateDirectory, cacheDirectory: `${stateDirectory}/cache/${entry.name}` };
  const listCode = ({ directory, path, imports = [] }: PluginEntry): string[] => {
    // A plugin whose package is the project itself is guarded by its files alone.
    if (!directory || isWithin(directory, root)) return path ? [path, ...imports] : [];
    return [directory, ...imports.filter((file) => !isWithin(directory, file))];
  };
  const ownPaths = (): string[] => [
    ...config.files,
    ...(stateDirectory ? [stateDirectory, launcherDirectory(root)] : []),
    ...project.runtimePaths,
    ...config.plugins.flatMap(listCode),
    ...config.blocks.flatMap(({ file }) => (file === undefined ? [] : resolve(root, file.replaceAll("\\", "/")))),
    ...config.hosts.map(({ path }) => path),
  ];
  return {
    options,
    root,
    cwd,
    env,
    hosts,
    ownPaths,
    readOtherWorktrees: () => readOtherWorktrees(project, entry.name),
    ...directories,
  };
}
