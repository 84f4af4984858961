import { type Action, oneLine, type Verdict } from "@cuecard/core";
import { parentOf } from "../paths.ts";
import { openAtlas } from "../store/atlas.ts";
import { isBypassed } from "./bypass.ts";
import { type PairBlock, pairBlock } from "./pair-block.ts";
import { MAX_PAIRS_AN_EVENT, mappedAround, nearestFirst } from "./relevance.ts";
import {
  amend,
  blockIdOf,
  type ContextState,
  type ConversationState,
  holdsWhole,
  type MapContext,
  noteOffered,
} from "./state.ts";

/** Refuses, once, an edit in a directory whose pair the context does not hold, and hands over that pair. */
export async function refuseUnmappedEdit(action: Action, context: MapContext): Promise<Verdict | undefined> {
  const atlas = openAtlas(context);
  if (!atlas) return undefined;
  const directories = mappedAround(atlas, action.writes.map(parentOf));
  const asked = nearestFirst(context, directories).slice(0, MAX_PAIRS_AN_EVENT);
  const unheld = asked.filter((directory) => !holdsWhole(context, blockIdOf(directory)));
  const blocks: PairBlock[] = [];
  for (const directory of unheld) {
    const pair = await pairBlock(context, atlas, directory);
    if (pair) blocks.push(pair.block);
  }
  if (blocks.length === 0 || isBypassed(context)) return undefined;
  noteOffered(context, blocks);

  const named = oneLine(blocks.map(({ id }) => `${context.root}/${id}`).join(", "));
  const cli = context.cli();
  const bypass = cli ? ` To edit without maps until the next prompt, run: ${cli} map bypass --why REASON` : "";
  return {
    decision: "deny",
    reason: `You have not seen the map of ${named}. It comes with this refusal: check the edit against it, then try again.${bypass}`,
    blocks,
    // For all the directories, held or not: pairs that do not fit one delivery must not bring a second refusal.
    once: `${serialOf(context)} ${asked.join("\n")}`,
  };
}

function serialOf({ state }: MapContext): number {
  const known = state.context.get<ContextState>()?.serial;
  if (known) return known;
  const serial = (state.conversation.get<ConversationState>()?.serials ?? 0) + 1;
  amend<ConversationState>(state.conversation, { serials: serial });
  amend<ContextState>(state.context, { serial });
  return serial;
}
