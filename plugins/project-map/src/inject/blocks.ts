import { type Block, MAIN_AGENT } from "@cuecard/core";
import { type Atlas, openAtlas } from "../store/atlas.ts";
import { type PairBlock, pairBlock } from "./pair-block.ts";
import { relevantDirectories } from "./relevance.ts";
import { amend, type ContextState, type ConversationState, type MapContext, type WorktreeState } from "./state.ts";
import { hintText, noMapText } from "./wording.ts";

/** Once this share of the budget is used, pairs give way to other plugins' blocks. */
const EAGER_SHARE = 0.5;

export async function mapBlocks(context: MapContext): Promise<Block[]> {
  const atlas = openAtlas(context);
  const hint = startUpHint(context, atlas !== undefined);
  if (!atlas) {
    const content = noMapText(context);
    return content ? [{ id: "none", name: "No project map yet", content }, ...hint] : hint;
  }

  const { budget, options, event, state } = context;
  const relevant = options.mode === "advisory" ? [] : await relevantDirectories(context, atlas);
  const blocks: Block[] = [];
  const news: PairBlock[] = [];
  for (const directory of new Set([".", ...relevant])) {
    const pair = await pairBlock(context, atlas, directory);
    if (pair?.isNews) news.push(pair.block);
    const priority = budget.used < budget.limit * EAGER_SHARE ? "normal" : "low";
    if (pair && (pair.isNews || directory === ".")) blocks.push({ priority, ...pair.block });
  }
  // Some hosts deliver only after the tool, and the pair is then checked again.
  if (news.length > 0 && event.kind !== "before-tool") {
    const earlier = state.context.get<ContextState>()?.offered;
    const offered = { ...earlier, ...Object.fromEntries(news.map(({ id, revision }) => [id, revision])) };
    amend<ContextState>(state.context, { offered });
  }
  return [...blocks, ...(await preloaded(context, atlas, relevant)), ...hint];
}

function startUpHint(context: MapContext, hasMap: boolean): Block[] {
  const { event, host, state } = context;
  if (event.kind !== "start" || event.agent !== MAIN_AGENT || !host.userMessages) return [];
  if (state.worktree.get<WorktreeState>()?.isHinted) return [];
  amend<WorktreeState>(state.worktree, { isHinted: true });
  return [{ id: "hint", name: "Project map", content: hintText(context, hasMap), audience: "user" }];
}

/** Once a conversation, so that a compaction does not bring them all back. */
async function preloaded(context: MapContext, atlas: Atlas, offered: string[]): Promise<Block[]> {
  const { options, event, state } = context;
  if (options.preload === 0 || event.agent !== MAIN_AGENT) return [];
  if (state.conversation.get<ConversationState>()?.isPreloaded && event.source !== "clear") return [];
  amend<ConversationState>(state.conversation, { isPreloaded: true });
  return (await import("./preload.ts")).preloadBlocks(context, atlas, offered);
}
