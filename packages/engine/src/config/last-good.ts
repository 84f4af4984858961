import { join } from "node:path";
import { isRecord } from "@cuecard/core";
import type { CompiledConfig } from "./compiled-config.ts";
import { CONFIG_FILE } from "./file-names.ts";
import { mergeLayers } from "./merge-layers.ts";
import type { Layer } from "./read-layers.ts";

/** The last config that had no mistake, and which of its plugins have had a guard. */
export interface LastGood {
  layers: Layer[];
  guards: string[];
}

const VERSION = 1;

export function renderLastGood(layers: Layer[], config: CompiledConfig): string {
  const guards = config.plugins.filter(({ hooks }) => hooks.includes("guard")).map(({ specifier }) => specifier);
  const stored = layers.map(({ path, role, isUsersWord, value }) => ({ path, role, isUsersWord, value }));
  // `config` is all that the first release stored and reads.
  return JSON.stringify({ version: VERSION, value: { config: mergeLayers(layers).value, guards, layers: stored } });
}

/** Undefined where there is none, or it is damaged. */
export function parseLastGood(text: string | undefined, root: string): LastGood | undefined {
  try {
    const { version, value } = JSON.parse(text ?? "") as { version: unknown; value: unknown };
    if (version !== VERSION || !isRecord(value)) return undefined;
    const whole = { path: join(root, CONFIG_FILE), role: "project", isUsersWord: false, value: value.config };
    const stored = (Array.isArray(value.layers) ? value.layers : [whole]) as Layer[];
    const layers = stored.map((layer) => ({ ...layer, problems: [], find: () => undefined }));
    return { layers, guards: Array.isArray(value.guards) ? value.guards : [] };
  } catch {
    return undefined;
  }
}
