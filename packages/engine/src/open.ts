import type { Host } from "@cuecard/core";
import type { Config } from "./config/compiled-config.ts";
import { fileLoader, valueLoader } from "./config/config-loader.ts";
import type { Project } from "./project.ts";
import { FallbackStore } from "./state/fallback-store.ts";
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

/** The tags that agent loops commonly wrap context in. */
export const LIBRARY_WRAPPER_TAGS: readonly string[] = ["system-reminder", "hook_context"];

export interface ProjectParts
  extends Pick<Project, "root" | "host" | "hosts" | "env" | "sources" | "wrapperTags" | "cli" | "hasTools"> {
  runtimePaths?: string[];
  /** Takes the place of the config files. */
  config?: Config | undefined;
  inMemory?: boolean;
  /** Keeps state in memory for as long as the state directory cannot be written. */
  hasFallback?: boolean;
  /** Names the code of the given plugins, so that the compiled config can be kept between processes. */
  build?: string;
}

export function makeProject({ config, inMemory, hasFallback, build, ...parts }: ProjectParts): Project {
  const { root, sources } = parts;
  const stateDirectory = inMemory ? undefined : `${root.replace(/\/$/, "")}/${STATE_DIRECTORY}`;
  const store = stateDirectory ? fileStore(stateDirectory) : memoryStore();
  return {
    runtimePaths: [],
    ...parts,
    stateDirectory,
    store,
    fallback: hasFallback ? new FallbackStore(store) : undefined,
    loadConfig: config ? valueLoader(config, root, sources) : fileLoader(root, stateDirectory, sources, build),
  };
}
