import { isDeepStrictEqual } from "node:util";
import { type Environment, isRecord } from "@cuecard/core";
import type { CompiledConfig } from "./compiled-config.ts";
import { type ConfigFile, listConfigFiles, userConfigFile } from "./find-config.ts";

/** One value of the merged config. */
export interface TracedValue {
  path: (string | number)[];
  value: unknown;
  /** The file, line and column that set it. Left out for a default. */
  place?: string;
}

export interface ConfigTrace {
  layers: ConfigFile[];
  /** The layers merged, without the defaults. */
  merged: unknown;
  values: TracedValue[];
}

/** Merges a project's config files, and finds where each value was set. `compiled` gives the defaults. */
export async function traceConfig(root: string, env: Environment, compiled: CompiledConfig): Promise<ConfigTrace> {
  // Loaded only now, since they bring the YAML parser, which hooks do without.
  const { readLayers } = await import("./read-layers.ts");
  const { mergeLayers } = await import("./merge-layers.ts");
  const { layers } = readLayers(root, listConfigFiles(root, { env, userFile: userConfigFile(env) }), env);
  const { value: merged, locate } = mergeLayers(layers);

  const written = listLeaves(merged, []).map((leaf): TracedValue => {
    const layer = layers.findLast(({ value }) => isDeepStrictEqual(readPath(value, leaf.path), leaf.value));
    const place = leaf.path[0] === "blocks" ? locate(leaf.path) : (layer?.find(leaf.path)?.place ?? locate(leaf.path));
    return { ...leaf, ...(place && { place }) };
  });
  const { enabled, resident, budget } = compiled;
  const plugins = Object.fromEntries(compiled.plugins.map(({ specifier, options }) => [specifier, options]));
  const defaults = listLeaves(enabled ? { enabled, resident, budget, plugins } : {}, []).filter(
    ({ path, value }) => value !== undefined && readPath(merged, path) === undefined,
  );
  return {
    layers: layers.map(({ path, role, isUsersWord }) => ({ path, role, isUsersWord })),
    merged,
    values: [...written, ...defaults],
  };
}

/** A list is one value, as it is when layers are merged. Only `blocks` has a value for each entry. */
function listLeaves(value: unknown, path: TracedValue["path"]): TracedValue[] {
  if (path.join() === "blocks" && Array.isArray(value)) {
    return value.map((block, index) => ({ path: [...path, index], value: block }));
  }
  const entries = isRecord(value) ? Object.entries(value) : [];
  if (entries.length === 0) return path.length > 0 ? [{ path, value }] : [];
  return entries.flatMap(([key, inner]) => listLeaves(inner, [...path, key]));
}

function readPath(value: unknown, path: TracedValue["path"]): unknown {
  return path.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}
