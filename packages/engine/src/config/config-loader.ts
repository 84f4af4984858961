import { readCache, stampOf, writeCache } from "@cuecard/files";
import type { PluginSources } from "../plugins/load-plugin.ts";
import { isStronger, readAnchor } from "../state/anchors.ts";
import { prepareStateDirectory, type Store } from "../state/store.ts";
import type { CompileRequest } from "./compile-files.ts";
import type { CompiledConfig, Config } from "./compiled-config.ts";
import type { Anchor } from "./file-names.ts";
import { type ConfigSearch, listConfigFiles } from "./find-config.ts";

export interface LoadOptions {
  /** Also looks for the changes that no watched file shows, as at a conversation's start. */
  retry?: boolean;
  /** Writes nothing. */
  dryRun?: boolean;
  /** The conversation that it is for, which keeps a config that has been taken away since it began. */
  conversation?: string;
}

/** Gives the config as it is now. */
export type ConfigLoader = (options?: LoadOptions) => Promise<CompiledConfig>;

export function valueLoader(config: Config, root: string, sources: PluginSources): ConfigLoader {
  let compiled: Promise<CompiledConfig> | undefined;
  return () => {
    compiled ??= import("./compile-files.ts").then(({ compileValue }) => compileValue(config, root, sources));
    return compiled;
  };
}

export interface FileLoaderParts extends ConfigSearch {
  root: string;
  stateDirectory: string | undefined;
  store: Store;
  sources: PluginSources;
  isTrusted: boolean;
  /** Names the code of the given plugins. Without one, nothing compiled is kept on disk. */
  build: string | undefined;
}

interface Kept {
  /** Says what it was compiled from. */
  version: string;
  config: CompiledConfig;
  /** Set until it has been written. */
  unsaved?: { lastGood: string | undefined } | undefined;
}

const lastGoodName = (anchor: Anchor): string => (anchor === "project" ? "last-good.json" : `last-good.${anchor}.json`);

export function fileLoader(parts: FileLoaderParts): ConfigLoader {
  const { root, stateDirectory, store, build, isTrusted } = parts;
  const cachePath = stateDirectory && build && `${stateDirectory}/cache/config${isTrusted ? "" : "-untrusted"}.json`;
  let kept: Kept | undefined;
  let vanished: Kept | undefined;

  const load = async (request: CompileRequest, retry: boolean): Promise<Kept> => {
    // The root is part of the version because a moved project's absolute paths are all wrong.
    const version = JSON.stringify([build, root, request.files]);
    const cached = kept?.version === version ? undefined : cachePath && readCache<CompiledConfig>(cachePath, version);
    if (cached) kept = { version, config: cached };
    if (kept?.version === version && isFresh(kept.config) && !(retry && mayHaveChangedUnseen(kept.config))) return kept;
    const { compileFiles } = await import("./compile-files.ts");
    const { config, lastGood } = await compileFiles(request);
    kept = { version, config, unsaved: { lastGood } };
    return kept;
  };

  const save = (current: Kept): void => {
    const { config, version, unsaved } = current;
    if (!unsaved || !config.enabled || !stateDirectory) return;
    try {
      prepareStateDirectory(stateDirectory);
      if (unsaved.lastGood) store.write(lastGoodName(config.anchor), unsaved.lastGood, {});
    } catch {
      return; // Reported where the ledger is written.
    }
    current.unsaved = undefined;
    if (cachePath) writeCache(cachePath, version, config);
  };

  const loadVanished = async (request: CompileRequest, anchor: Anchor): Promise<CompiledConfig | undefined> => {
    const version = `${anchor} ${request.readLastGood(anchor)}`;
    if (vanished?.version === version && isFresh(vanished.config)) return vanished.config;
    const { compileVanished } = await import("./compile-files.ts");
    const config = await compileVanished(request, anchor);
    vanished = config && { version, config };
    return config;
  };

  return async ({ retry = false, dryRun = false, conversation } = {}) => {
    const readLastGood = (anchor: Anchor): string | undefined => store.read(lastGoodName(anchor));
    const request = { ...parts, files: listConfigFiles(root, parts), readLastGood };
    const current = await load(request, retry);
    if (!dryRun) save(current);

    const { config } = current;
    const isTurnedOff = !config.enabled && config.anchor !== "none";
    if (conversation === undefined || config.anchor === "project" || isTurnedOff) return config;
    const earlier = readAnchor(store, conversation);
    return (earlier && isStronger(earlier, config.anchor) && (await loadVanished(request, earlier))) || config;
  };
}

/** A missing plugin may have been installed, and others' plugins may be made from files that they do not import. */
function mayHaveChangedUnseen({ problems, plugins }: CompiledConfig): boolean {
  return problems.some(({ severity }) => severity === "error") || plugins.some(({ path }) => path !== undefined);
}

function isFresh(config: CompiledConfig): boolean {
  return Object.entries(config.watched).every(([path, stamp]) => stampOf(path) === stamp);
}
