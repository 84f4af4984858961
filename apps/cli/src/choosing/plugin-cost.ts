import {
  type CompiledConfig,
  type PluginEntry,
  type PluginSources,
  type Project,
  withConfig,
  withPlugin,
} from "@cuecard/runtime";
import { locatePlugin } from "@cuecard/runtime/config-files";

/** What a plugin adds to the start of a conversation and its first prompt. */
export interface Cost {
  tokens: number;
  milliseconds: number;
}

async function timed<T>(work: () => Promise<T>): Promise<[milliseconds: number, result: T]> {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

/**
 * How long each plugin takes to load, with the start of its process if it has one. A module is loaded only once, so
 * this must come before any other use.
 */
export async function loadTimes(
  root: string,
  sources: PluginSources,
  specifiers: string[],
): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (const specifier of specifiers) {
    const origin = locatePlugin(specifier, root, sources);
    if (!origin) continue;
    // One that cannot be loaded is reported with the compiled config.
    const [milliseconds] = await timed(() => withPlugin(origin, sources, async () => undefined).catch(() => undefined));
    times.set(specifier, milliseconds);
  }
  return times;
}

/** Previews a new conversation with this plugin alone, and takes off what the engine needs with none. */
export async function measureCost(
  project: Project,
  compiled: CompiledConfig,
  entry: PluginEntry,
  loadMs: number,
): Promise<Cost> {
  const preview = (plugins: PluginEntry[]) =>
    timed(() => withConfig(project, { ...compiled, plugins, blocks: [], problems: [] }).preview());
  await preview([]);
  const [withIt, { blocks }] = await preview([entry]);
  const [without] = await preview([]);
  return {
    tokens: blocks.reduce((sum, { source, tokens }) => sum + (source === entry.name ? tokens : 0), 0),
    milliseconds: Math.round((loadMs + Math.max(0, withIt - without)) * 10) / 10,
  };
}
