import { join, resolve } from "node:path";
import type { Environment, Host, ProjectContext } from "@cuecard/core";
import { findWorktree, isWithin } from "@cuecard/files";
import type { CompiledConfig, PluginEntry } from "./config/compiled-config.ts";
import type { ConfigLoader } from "./config/config-loader.ts";
import { CONFIG_FILE, LOCAL_CONFIG_FILE } from "./config/find-config.ts";
import type { PluginSources } from "./plugins/load-plugin.ts";
import type { FallbackStore } from "./state/fallback-store.ts";
import type { Store } from "./state/store.ts";

/** Everything that the engine works on. */
export interface Project {
  root: string;
  /** Undefined when state is in memory alone. */
  stateDirectory: string | undefined;
  store: Store;
  loadConfig: ConfigLoader;
  sources: PluginSources;
  host: Host;
  hosts: Host[];
  env: Environment;
  /** The tags that hosts wrap context in, which no delivered text may open or close. */
  wrapperTags: readonly string[];
  /** Holds the state while `store` cannot be written. Left out for hooks, whose next event another process may take. */
  fallback?: FallbackStore | undefined;
  /** The files that the running cuecard is made of, where they are the project's to guard. */
  runtimePaths: string[];
  cli(): string | undefined;
  hasTools(): boolean;
}

/** Where a clone keeps the launcher that its hosts' entries run. */
export function launcherDirectory(root: string): string {
  return join(findWorktree(root)?.commonDirectory ?? join(root, ".cuecard"), "cuecard");
}

export function projectContext(
  project: Project,
  config: CompiledConfig,
  entry: PluginEntry,
  options: unknown,
  cwd: string,
): ProjectContext<unknown> {
  const { root, stateDirectory, hosts, env } = project;
  const directories = stateDirectory && { stateDirectory, cacheDirectory: `${stateDirectory}/cache/${entry.name}` };
  const listCode = ({ directory, path, imports = [] }: PluginEntry): string[] => {
    // A plugin whose package is the project itself is guarded by its files alone.
    if (!directory || isWithin(directory, root)) return path ? [path, ...imports] : [];
    return [directory, ...imports.filter((file) => !isWithin(directory, file))];
  };
  const ownPaths = (): string[] => [
    join(root, CONFIG_FILE),
    join(root, LOCAL_CONFIG_FILE),
    ...(stateDirectory ? [stateDirectory, launcherDirectory(root)] : []),
    ...project.runtimePaths,
    ...config.plugins.flatMap(listCode),
    ...config.blocks.flatMap(({ file }) => (file === undefined ? [] : resolve(root, file.replaceAll("\\", "/")))),
    ...config.hosts.map(({ path }) => path),
  ];
  return { options, root, cwd, env, hosts, ownPaths, ...directories };
}
