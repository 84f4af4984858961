import {
  importPlugin,
  locatePlugin,
  type PluginEntry,
  type Project,
  preview,
  type Setup,
} from "@cuecard/engine/internal";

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

/** How long each plugin takes to load. A process loads a module once, so this must come before any other use. */
export async function loadTimes({ root, sources }: Project, specifiers: string[]): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (const specifier of specifiers) {
    const origin = locatePlugin(specifier, root, sources);
    // One that cannot be loaded is reported with the setup.
    if (origin) times.set(specifier, (await timed(() => importPlugin(origin, sources).catch(() => undefined)))[0]);
  }
  return times;
}

/** Rehearses a new conversation with this plugin alone, and takes off what the engine needs with none. */
export async function costOf(project: Project, setup: Setup, entry: PluginEntry, loadMs: number): Promise<Cost> {
  const rehearse = (plugins: PluginEntry[]) =>
    timed(() => preview({ ...project, setup: async () => ({ ...setup, plugins, blocks: [], problems: [] }) }));
  await rehearse([]);
  const [withPlugin, { blocks }] = await rehearse([entry]);
  const [without] = await rehearse([]);
  return {
    tokens: blocks.reduce((sum, { source, tokens }) => sum + (source === entry.name ? tokens : 0), 0),
    milliseconds: Math.round((loadMs + Math.max(0, withPlugin - without)) * 10) / 10,
  };
}
