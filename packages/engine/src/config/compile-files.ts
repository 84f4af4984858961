import { join } from "node:path";
import { readCache, stampOf, writeCache } from "@cuecard/files";
import type { PluginSources } from "../plugins/load-plugin.ts";
import { compileConfig } from "./compile-config.ts";
import type { CompiledConfig, Config } from "./compiled-config.ts";
import { CONFIG_FILE, LOCAL_CONFIG_FILE } from "./find-config.ts";
import { readConfig } from "./read-config.ts";

/** The last config that had no mistake, and which of its plugins have had a guard. */
interface LastGood {
  config: unknown;
  guards: string[];
}

const LAST_GOOD_VERSION = 1;

const nowhere = (): undefined => undefined;

export async function compileValue(config: Config, root: string, sources: PluginSources): Promise<CompiledConfig> {
  return (await compileConfig({ value: config, locate: nowhere, problems: [] }, root, sources, [])).config;
}

/** Compiles the config files, or the last good config while they have a mistake. `save` keeps a good one. */
export async function compileFiles(
  root: string,
  stateDirectory: string | undefined,
  sources: PluginSources,
): Promise<{ config: CompiledConfig; save(): void }> {
  // Stamped before reading, so that an edit in between is noticed next time.
  const stamps = Object.fromEntries([CONFIG_FILE, LOCAL_CONFIG_FILE].map((file) => withStamp(join(root, file))));
  const lastGoodPath = stateDirectory && join(stateDirectory, "last-good.json");
  const lastGood = lastGoodPath ? readCache<LastGood>(lastGoodPath, LAST_GOOD_VERSION) : undefined;
  const knownGuards = Array.isArray(lastGood?.guards) ? lastGood.guards : [];
  const raw = readConfig(root);
  const { config: asWritten, mistakes } = await compileConfig(raw, root, sources, knownGuards);

  let config = asWritten;
  if (mistakes.length > 0 && asWritten.enabled && lastGood) {
    const earlier = { value: lastGood.config, locate: nowhere, problems: [] };
    config = (await compileConfig(earlier, root, sources, knownGuards)).config;
    const message = "The last good config stays in force until this is mended.";
    config.problems = [...mistakes, { severity: "info", code: "config_last_good", message }, ...config.problems];
  }
  config.watched = { ...asWritten.watched, ...config.watched, ...stamps };

  const guards = config.plugins.filter((entry) => entry.hooks.includes("guard")).map((entry) => entry.specifier);
  const save = (): void => {
    if (mistakes.length > 0 || !lastGoodPath) return;
    writeCache(lastGoodPath, LAST_GOOD_VERSION, { config: raw.value, guards });
  };
  return { config, save };
}

const withStamp = (path: string): [string, string] => [path, stampOf(path)];
