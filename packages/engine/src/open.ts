import type { Environment, Host } from "@cuecard/core";
import type { Config } from "./config/setup.ts";
import { fileSource, valueSource } from "./config/setup-source.ts";
import type { PluginSources } from "./plugins/load-plugin.ts";
import type { Project } from "./project.ts";
import { fileStore, memoryStore, STATE_DIRECTORY } from "./state/store.ts";

/** An agent loop of one's own, which can do whatever a host can. */
export const LIBRARY_HOST: Host = {
  id: "library",
  title: "Library",
  contextPoints: ["start", "prompt", "before-tool", "after-tool", "compacted", "request"],
  ask: true,
  stop: true,
  userMessages: true,
  subagents: "empty",
  reportsWindow: false,
  planMode: false,
  loadsRules: [],
  hookFiles: [],
  subdirectories: true,
};

export interface ProjectParts
  extends Partial<Pick<Project, "hosts" | "isOneShot" | "runtimePaths" | "cli" | "hasTools">> {
  root: string;
  host: Host;
  env: Environment;
  sources: PluginSources;
  /** Takes the place of the config files. */
  config?: Config | undefined;
  inMemory?: boolean;
  /** Names the code of the given plugins, so that the compiled config can be kept between processes. */
  build?: string;
}

export function makeProject(parts: ProjectParts): Project {
  const { root, host, sources, config, hosts = [], isOneShot = false, runtimePaths = [] } = parts;
  const stateDirectory = parts.inMemory ? undefined : `${root.replace(/\/$/, "")}/${STATE_DIRECTORY}`;
  return {
    root,
    stateDirectory,
    store: stateDirectory ? fileStore(stateDirectory) : memoryStore(),
    setup: config ? valueSource(config, root, sources) : fileSource(root, stateDirectory, sources, parts.build),
    sources,
    host,
    hosts,
    env: parts.env,
    isOneShot,
    runtimePaths,
    cli: parts.cli ?? (() => undefined),
    hasTools: parts.hasTools ?? (() => false),
  };
}
