import type { Block } from "./contracts/block.ts";

/** `blocks` was released with these plugins first, in this order, so it must keep them there. */
const FIRST_PLUGINS: readonly string[] = [
  "todos",
  "plan-mode",
  "protected-paths",
  "background-work",
  "rules",
  "spec-pointer",
  "project-map",
  "openspec",
];

/** All that rendering needs of a block. */
export type BlockText = Pick<Block, "name" | "content">;

/** The blocks that a config gives rise to. */
export interface BlockConfig<B extends BlockText = Block> {
  enabled?: boolean;
  /** Each plugin's blocks under its name, in config order. */
  plugins?: Record<string, readonly B[]>;
  /** The config's own. */
  blocks?: readonly B[];
}

/** Built-in plugins' blocks in their fixed order, then other plugins', the config's own, and the spliced ones. */
export function blocks<B extends BlockText>(config: BlockConfig<B>, spliced: readonly B[] = []): B[] {
  if (config.enabled === false) return [];
  const plugins = config.plugins ?? {};
  const names = new Set([...FIRST_PLUGINS, ...Object.keys(plugins)]);
  return [...[...names].flatMap((name) => plugins[name] ?? []), ...(config.blocks ?? []), ...spliced];
}

/** Exactly `\n\n# {name}\n{content}` of each block. */
export function render(list: readonly BlockText[]): string {
  return list.map(({ name, content }) => `\n\n# ${name}\n${content}`).join("");
}

/** `blocks`, rendered. */
export function assemble<B extends BlockText>(config: BlockConfig<B>, spliced: readonly B[] = []): string {
  return render(blocks(config, spliced));
}
