import { readCache, stampOf, writeCache } from "@cuecard/files";
import type { PluginSources } from "../plugins/load-plugin.ts";
import { prepareStateDirectory } from "../state/store.ts";
import type { CompiledConfig, Config } from "./compiled-config.ts";

export interface LoadOptions {
  /** Also looks for the changes that no watched file shows, as at a conversation's start. */
  retry?: boolean;
  /** Writes nothing. */
  dryRun?: boolean;
}

/** Gives the config as it is now. */
export type ConfigLoader = (request?: LoadOptions) => Promise<CompiledConfig>;

export function valueLoader(config: Config, root: string, sources: PluginSources): ConfigLoader {
  let compiled: Promise<CompiledConfig> | undefined;
  return () => {
    compiled ??= import("./compile-files.ts").then(({ compileValue }) => compileValue(config, root, sources));
    return compiled;
  };
}

/** `build` names the code of the given plugins. Without one, nothing compiled is kept on disk. */
export function fileLoader(
  root: string,
  stateDirectory: string | undefined,
  sources: PluginSources,
  build: string | undefined,
): ConfigLoader {
  const cachePath = stateDirectory && build && `${stateDirectory}/cache/config.json`;
  // The root is part of the version because a moved project's absolute paths are all wrong.
  const version = `${build} ${root}`;
  let kept: CompiledConfig | undefined;
  /** Set while `kept` has been compiled and not yet written. */
  let saveLastGood: (() => void) | undefined;
  return async ({ retry = false, dryRun = false } = {}) => {
    const isUsable = (config: CompiledConfig | undefined): config is CompiledConfig =>
      config !== undefined && isFresh(config) && !(retry && mayHaveChangedUnseen(config));
    kept ??= cachePath ? readCache<CompiledConfig>(cachePath, version) : undefined;
    let config = kept;
    if (!isUsable(config)) {
      const { compileFiles } = await import("./compile-files.ts");
      ({ config, save: saveLastGood } = await compileFiles(root, stateDirectory, sources));
      kept = config;
    }
    if (dryRun || !saveLastGood || !config.enabled || !stateDirectory) return config;
    try {
      prepareStateDirectory(stateDirectory);
    } catch {
      return config; // Reported where the ledger is written.
    }
    saveLastGood();
    saveLastGood = undefined;
    if (cachePath) writeCache(cachePath, version, config);
    return config;
  };
}

/** A missing plugin may have been installed, and others' plugins may be made from files that they do not import. */
function mayHaveChangedUnseen({ problems, plugins }: CompiledConfig): boolean {
  return problems.length > 0 || plugins.some(({ path }) => path !== undefined);
}

function isFresh(config: CompiledConfig): boolean {
  const watched = Object.entries(config.watched ?? {});
  return watched.length > 0 && watched.every(([path, stamp]) => stampOf(path) === stamp);
}
