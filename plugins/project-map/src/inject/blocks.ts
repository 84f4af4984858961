import { type Block, MAIN_AGENT } from "@cuecard/core";
import { type Atlas, openAtlas } from "../store/atlas.ts";
import { layoutOf } from "../store/layout.ts";
import { isUpdating } from "../store/update-queue.ts";
import { pairBlock } from "./pair-block.ts";
import { findTouched } from "./relevance.ts";
import { amend, type ConversationState, type MapContext, noteOffered, type WorktreeState } from "./state.ts";
import { hintText, noMapText } from "./wording.ts";

/** Once this share of the budget is used, pairs give way to other plugins' blocks. */
const EAGER_SHARE = 0.5;

export async function mapBlocks(context: MapContext): Promise<Block[]> {
  const atlas = openAtlas(context);
  if (!atlas) return isUpdating(layoutOf(context)) ? offerWhileMapping(context) : describeMissingMap(context);
  const root = await offerWholePairs(context, atlas, ["."]);
  const relevant = context.options.mode === "advisory" ? [] : await offerRelevant(context, atlas);
  const offered = relevant.map(({ id }) => id);
  return [...root, ...relevant, ...(await preloaded(context, atlas, offered)), ...startUpHint(context, true)];
}

/** A new worktree's map is only seconds away, but its first prompt often comes sooner. */
async function offerWhileMapping(context: MapContext): Promise<Block[]> {
  const { prompt, typed } = context.event;
  if (!prompt || typed === false || context.options.mode === "advisory") return [];
  return (await import("./prompt-blocks.ts")).offerBorrowedHits(context, prompt);
}

function describeMissingMap(context: MapContext): Block[] {
  const hint = startUpHint(context, false);
  const content = noMapText(context);
  return content ? [{ id: "none", name: "No project map yet", content }, ...hint] : hint;
}

/** The blocks for what this event is about. */
async function offerRelevant(context: MapContext, atlas: Atlas): Promise<Block[]> {
  const { prompt, typed, action } = context.event;
  const sendsTouched = context.options.pairs === "touched";
  if (action) return sendsTouched ? offerWholePairs(context, atlas, findTouched(context, atlas, action)) : [];
  if (!prompt || typed === false) return [];

  const { findNamedDirectories, offerCutPairs, offerHits } = await import("./prompt-blocks.ts");
  const named = findNamedDirectories(context, atlas, prompt);
  const hits = atlas.head ? await offerHits(context, atlas.layout, prompt, !sendsTouched && named.length > 0) : [];
  const pairs = sendsTouched
    ? await offerWholePairs(context, atlas, named)
    : await offerCutPairs(context, atlas, { prompt, directories: named, beside: hits });
  return [...pairs, ...hits];
}

/** The pairs that the context does not hold as they are. The root's is a standing block, so it is always among them. */
async function offerWholePairs(context: MapContext, atlas: Atlas, directories: string[]): Promise<Block[]> {
  const { budget, event } = context;
  const priority = budget.used < budget.limit * EAGER_SHARE ? "normal" : "low";
  const blocks: Block[] = [];
  for (const directory of directories) {
    const pair = await pairBlock(context, atlas, directory);
    if (pair && (pair.isNews || directory === ".")) blocks.push({ priority, ...pair.block });
    // Some hosts deliver only after the tool, and the pair is then checked again.
    if (pair?.isNews && event.kind !== "before-tool") noteOffered(context, [pair.block]);
  }
  return blocks;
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
