import type { Diagnostic } from "@cuecard/core";
import { findWorktree } from "@cuecard/files";
import type { Config } from "./config/compiled-config.ts";
import { type ConfigLoader, fileLoader, valueLoader } from "./config/config-loader.ts";
import { type ConfigSearch, findRoot, listConfigFiles } from "./config/find-config.ts";
import type { PluginSources } from "./plugins/load-plugin.ts";
import { chooseStateDirectory } from "./state/choose-directory.ts";
import { findSharedState } from "./state/directories.ts";
import { FallbackStore } from "./state/fallback-store.ts";
import { fileStore, memoryStore, type Store } from "./state/store.ts";

/** A project's config and state: the part of it that is the same for every host and event. */
export interface ProjectFiles {
  root: string;
  /** Undefined when state is in memory alone. */
  stateDirectory: string | undefined;
  /** Why the state is not where the user expects it. */
  stateWarning: Diagnostic | undefined;
  store: Store;
  /** The state that all the clone's worktrees share. It has its own lock, and hooks only read it. */
  openCloneStore(): Store;
  /** Holds the state while `store` cannot be written. Left out for hooks, whose next event another process may take. */
  fallback: FallbackStore | undefined;
  loadConfig: ConfigLoader;
  /** The project that another directory belongs to, if it has one. */
  openNeighbour(directory: string): ProjectFiles | undefined;
}

export interface FilesOptions extends ConfigSearch {
  /** Whether the repository's own plugin code may run. */
  isTrusted: boolean;
  inMemory?: boolean;
  /** Takes the place of the config files. */
  config?: Config | undefined;
}

const MOST_PROJECTS = 16;

const findClone = (root: string): string => findWorktree(root)?.commonDirectory ?? root;

function openCloneStore(root: string, stateDirectory: string): Store {
  const directory = findSharedState(root) ?? `${stateDirectory}/shared`;
  return { ...fileStore(directory), label: directory };
}

/** Opens projects, and keeps the latest ones, so that their configs stay compiled. */
export class ProjectOpener {
  readonly #sources: PluginSources;
  readonly #build: string | undefined;
  readonly #opened = new Map<string, ProjectFiles>();

  /** `build` names the code of the given plugins, so that a compiled config can be kept between processes. */
  constructor(sources: PluginSources, build?: string) {
    this.#sources = sources;
    this.#build = build;
  }

  open(root: string, options: FilesOptions): ProjectFiles {
    const { env, userFile, isTrusted, inMemory, config } = options;
    const hasOwnConfig = config !== undefined || listConfigFiles(root, { env }).length > 0;
    const state = inMemory ? undefined : chooseStateDirectory(root, hasOwnConfig, env);
    if (config) return this.#make(root, state, options);

    const key = JSON.stringify([root, state, userFile, isTrusted]);
    const files = this.#opened.get(key) ?? this.#make(root, state, options);
    // A map keeps its keys in the order that they were set, so the first is the one used longest ago.
    this.#opened.delete(key);
    this.#opened.set(key, files);
    const [oldest] = this.#opened.keys();
    if (oldest !== undefined && this.#opened.size > MOST_PROJECTS) this.#opened.delete(oldest);
    return files;
  }

  clear(): void {
    this.#opened.clear();
  }

  #make(root: string, state: ReturnType<typeof chooseStateDirectory> | undefined, options: FilesOptions): ProjectFiles {
    const stateDirectory = state?.directory;
    const store = stateDirectory ? fileStore(stateDirectory, root) : memoryStore();
    const inMemory = memoryStore();
    const parts = { ...options, root, stateDirectory, store, sources: this.#sources, build: this.#build };
    return {
      root,
      stateDirectory,
      stateWarning: state?.warning,
      store,
      openCloneStore: stateDirectory ? () => openCloneStore(root, stateDirectory) : () => inMemory,
      fallback: new FallbackStore(store),
      loadConfig: options.config ? valueLoader(options.config, root, this.#sources) : fileLoader(parts),
      openNeighbour: (directory) => {
        const other = options.config ? undefined : findRoot(directory, options);
        if (other === undefined || other === root) return undefined;
        // Choosing one clone says nothing about the code of another.
        return this.open(other, { ...options, isTrusted: options.isTrusted && findClone(other) === findClone(root) });
      },
    };
  }
}
