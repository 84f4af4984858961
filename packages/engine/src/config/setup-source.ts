import { readCache, stampOf, writeCache } from "@cuecard/files";
import type { PluginSources } from "../plugins/load-plugin.ts";
import { prepareStateDirectory } from "../state/store.ts";
import type { Config, Setup } from "./setup.ts";

export interface SetupRequest {
  /** Tries again the plugins that could not be loaded: installing one changes no file that is watched. */
  retry?: boolean;
  /** Writes nothing. */
  dryRun?: boolean;
}

/** Gives the setup as it is now. */
export type SetupSource = (request?: SetupRequest) => Promise<Setup>;

export function valueSource(config: Config, root: string, sources: PluginSources): SetupSource {
  let setup: Promise<Setup> | undefined;
  return () => {
    setup ??= import("./refresh-setup.ts").then(({ setupOfValue }) => setupOfValue(config, root, sources));
    return setup;
  };
}

/** `build` names the code of the given plugins. Without one, nothing compiled is kept on disk. */
export function fileSource(
  root: string,
  stateDirectory: string | undefined,
  sources: PluginSources,
  build: string | undefined,
): SetupSource {
  const cachePath = stateDirectory && build && `${stateDirectory}/cache/setup.json`;
  // The root is part of the version because a moved project's absolute paths are all wrong.
  const version = `${build} ${root}`;
  let kept: Setup | undefined;
  return async ({ retry = false, dryRun = false } = {}) => {
    kept ??= cachePath ? readCache<Setup>(cachePath, version) : undefined;
    if (kept && isFresh(kept) && !(retry && kept.problems.length > 0)) return kept;
    const { setupOfFiles } = await import("./refresh-setup.ts");
    const { setup, save } = await setupOfFiles(root, stateDirectory, sources);
    if (dryRun) return setup;
    kept = setup;
    if (!setup.enabled || !stateDirectory) return setup;
    try {
      prepareStateDirectory(stateDirectory);
    } catch {
      return setup; // Reported where the ledger is written.
    }
    save();
    if (cachePath) writeCache(cachePath, version, setup);
    return setup;
  };
}

function isFresh(setup: Setup): boolean {
  const watched = Object.entries(setup.watched ?? {});
  return watched.length > 0 && watched.every(([path, stamp]) => stampOf(path) === stamp);
}
