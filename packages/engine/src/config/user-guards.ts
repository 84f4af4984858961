import { isDeepStrictEqual } from "node:util";
import { isRecord } from "@cuecard/core";
import type { PluginSources } from "../plugins/load-plugin.ts";
import { type Compiled, compileConfig } from "./compile-config.ts";
import { type CompiledConfig, emptyConfig, type PluginEntry } from "./compiled-config.ts";
import { mergeLayers } from "./merge-layers.ts";
import type { Layer } from "./read-layers.ts";

/** A plugin that the project has turned off keeps its guard, the state that the guard goes by, and its commands. */
const GUARD_HOOKS = ["observe", "guard", "reportStatus", "commands"];

/**
 * Compiles the layers. A project's files add guards to the user's and cannot remove them, so wherever they change a
 * plugin with a guard that the user's own config turns on, that guard also runs as the user set it.
 */
export async function compileLayers(
  layers: Layer[],
  root: string,
  sources: PluginSources,
  knownGuards: string[],
): Promise<Compiled> {
  const merged = mergeLayers(layers);
  const users = mergeLayers(layers.filter(({ isUsersWord }) => isUsersWord));
  const isContested = layers.some(({ role }) => role === "user") && layers.some(({ isUsersWord }) => !isUsersWord);
  if (!isContested) return compileConfig(merged, root, sources, knownGuards);
  if (isRecord(users.value) && users.value.enabled === false) return { config: emptyConfig(false), mistakes: [] };

  const { config, mistakes } = await compileConfig(merged, root, sources, knownGuards);
  const { config: own } = await compileConfig(users, root, sources, knownGuards);
  const guards = own.plugins.filter(({ hooks }) => hooks.includes("guard"));
  if (config.enabled) return { config: addGuards(config, own, guards), mistakes };
  const guardsOnly = { ...emptyConfig(true), resident: own.resident };
  return { config: guards.length > 0 ? addGuards(guardsOnly, own, guards) : config, mistakes };
}

function addGuards(config: CompiledConfig, own: CompiledConfig, guards: PluginEntry[]): CompiledConfig {
  for (const guard of guards) {
    const merged = config.plugins.find(({ specifier }) => specifier === guard.specifier);
    if (!merged) {
      config.plugins.push({ ...guard, hooks: guard.hooks.filter((hook) => GUARD_HOOKS.includes(hook)) });
    } else if (merged.failure || !isDeepStrictEqual(merged.options, guard.options)) {
      config.userGuards.push({ ...guard, hooks: ["guard"] });
    }
  }
  const isKnown = (path: string[]): boolean => config.commands.some((command) => isDeepStrictEqual(command.path, path));
  config.commands.push(...own.commands.filter(({ path }) => !isKnown(path)));
  Object.assign(config.tools, own.tools);
  Object.assign(config.watched, own.watched);
  return config;
}
