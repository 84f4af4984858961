import { join } from "node:path";
import type { Environment, Host, ProjectContext } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";
import { CONFIG_FILE, LOCAL_CONFIG_FILE } from "./config/find-config.ts";
import type { PluginEntry, Setup } from "./config/setup.ts";
import type { SetupSource } from "./config/setup-source.ts";
import type { PluginSources } from "./plugins/load-plugin.ts";
import type { Store } from "./state/store.ts";

/** Everything that the engine works on. */
export interface Project {
  root: string;
  /** Undefined when state is in memory alone. */
  stateDirectory: string | undefined;
  store: Store;
  setup: SetupSource;
  sources: PluginSources;
  host: Host;
  hosts: Host[];
  env: Environment;
  /** Whether the process ends after one event, so that nothing can be remembered in memory. */
  isOneShot: boolean;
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
  setup: Setup,
  entry: PluginEntry,
  options: unknown,
  cwd: string,
): ProjectContext<unknown> {
  const { root, stateDirectory, hosts, env } = project;
  const directories = stateDirectory && { stateDirectory, cacheDirectory: `${stateDirectory}/cache/${entry.name}` };
  // A plugin whose package is the project itself is guarded by its entry alone.
  const codeOf = ({ directory, path }: PluginEntry): string[] =>
    directory && !`${root}/`.startsWith(`${directory}/`) ? [directory] : path ? [path] : [];
  const ownPaths = (): string[] => [
    join(root, CONFIG_FILE),
    join(root, LOCAL_CONFIG_FILE),
    ...(stateDirectory ? [stateDirectory, launcherDirectory(root)] : []),
    ...project.runtimePaths,
    ...setup.plugins.flatMap(codeOf),
  ];
  return { options, root, cwd, env, hosts, ownPaths, ...directories };
}
