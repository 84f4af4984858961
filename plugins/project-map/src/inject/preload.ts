import type { Block } from "@cuecard/core";
import { namesIn } from "../disk.ts";
import { childOf } from "../paths.ts";
import { type Atlas, isMapped } from "../store/atlas.ts";
import { absolute } from "../store/layout.ts";
import { pairBlock } from "./pair-block.ts";
import { nearestFirst } from "./relevance.ts";
import { blockIdOf, type MapContext } from "./state.ts";

const MAX_PAIRS = 200;
const CHARACTERS_PER_TOKEN = 3;

/** The pairs of the top levels, each level nearest first, until there is clearly more than the budget can take. */
export async function preloadBlocks(context: MapContext, atlas: Atlas, offered: string[]): Promise<Block[]> {
  const blocks: Block[] = [];
  let room = (context.budget.limit - context.budget.used) * CHARACTERS_PER_TOKEN;
  let level = ["."];
  for (let depth = 0; depth < context.options.preload && level.length > 0; depth++) {
    level = nearestFirst(
      context,
      level.flatMap((directory) => subdirectoriesOf(atlas, directory)),
    );
    for (const directory of level.filter((each) => !offered.includes(blockIdOf(each)))) {
      if (room <= 0 || blocks.length >= MAX_PAIRS) return blocks;
      const pair = await pairBlock(context, atlas, directory);
      if (pair?.isNews) blocks.push({ ...pair.block, priority: "low" });
      room -= pair?.block.content.length ?? 0;
    }
  }
  return blocks;
}

function subdirectoriesOf(atlas: Atlas, directory: string): string[] {
  const record = atlas.recordOf(directory);
  if (record) return record.subdirectories.map((name) => childOf(directory, name));
  const paths = namesIn(absolute(atlas.layout.root, directory)).map((name) => childOf(directory, name));
  return paths.slice(0, MAX_PAIRS).filter((path) => isMapped(atlas, path));
}
