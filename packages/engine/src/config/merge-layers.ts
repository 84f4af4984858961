import { type Diagnostic, isRecord } from "@cuecard/core";
import { idOfName } from "./compiled-config.ts";
import type { Locate } from "./issues.ts";
import type { Layer } from "./read-layers.ts";

/** A config before validation. */
export interface RawConfig {
  value: unknown;
  locate: Locate;
  problems: Diagnostic[];
  /** What it was merged from. A config that was given as a value has none. */
  layers: Layer[];
}

/** Later layers win. */
export function mergeLayers(layers: Layer[]): RawConfig {
  const value = layers.reduce<unknown>((merged, layer) => overlay(merged, layer.value), {});
  const locate: Locate = (path) => {
    const [section, index, ...rest] = path;
    if (section === "blocks" && typeof index === "number") {
      const block = listBlocks(value)[index];
      const layer = findBlockLayer(layers, block);
      return layer?.find([section, listBlocks(layer.value).indexOf(block), ...rest])?.place;
    }
    const places = layers.flatMap((layer) => layer.find(path) ?? []);
    return places.sort((one, other) => one.depth - other.depth).at(-1)?.place;
  };
  return { value, locate, problems: layers.flatMap(({ problems }) => problems), layers };
}

export function findBlockLayer(layers: Layer[], block: unknown): Layer | undefined {
  return layers.findLast((layer) => listBlocks(layer.value).includes(block));
}

const listBlocks = (config: unknown): unknown[] =>
  isRecord(config) && Array.isArray(config.blocks) ? config.blocks : [];

/** Maps merge key by key and other values are replaced, except that `blocks` are added, or replaced by name. */
function overlay(earlier: unknown, later: unknown): unknown {
  const merged = merge(earlier, later);
  if (!isRecord(merged) || listBlocks(later).length === 0) return merged;
  const identify = (block: unknown): unknown => (isRecord(block) ? idOfName(String(block.name)) : block);
  const replaced = new Set(listBlocks(later).map(identify));
  return {
    ...merged,
    blocks: [...listBlocks(earlier).filter((block) => !replaced.has(identify(block))), ...listBlocks(later)],
  };
}

function merge(base: unknown, over: unknown): unknown {
  // `name:` with no value turns a plugin on, and must not wipe the options that the team gave it.
  if (over === null || over === true) return isRecord(base) || Array.isArray(base) ? base : over;
  if (!isRecord(base)) return isRecord(over) && Object.keys(over).length === 0 && base ? base : over;
  if (!isRecord(over)) return over;
  const keys = [...new Set([...Object.keys(base), ...Object.keys(over)])];
  return Object.fromEntries(keys.map((key) => [key, key in over ? merge(base[key], over[key]) : base[key]]));
}
