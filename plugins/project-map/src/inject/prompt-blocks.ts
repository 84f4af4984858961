// All that a typed prompt brings. It is one module, so that other events load none of it.

import { type Block, estimateTokens, hashText } from "@cuecard/core";
import { fromRoot } from "../paths.ts";
import type { Atlas } from "../store/atlas.ts";
import { hashOptions, type Layout, readHead } from "../store/layout.ts";
import { findSiblingMap } from "../store/sibling-map.ts";
import { measureBlock, measureFrame } from "./block-size.ts";
import { cutPair } from "./cut-pair.ts";
import { findHits, renderHit } from "./hits.ts";
import { requestUpdate } from "./keep-fresh.ts";
import { createLineWeigher } from "./line-worth.ts";
import { createKnownCheck, knowsAnyFile, noteKnown } from "./opened-files.ts";
import { type PairBlock, pairBlock } from "./pair-block.ts";
import { directoriesNamedIn } from "./prompt.ts";
import { MAX_PAIRS_AN_EVENT, nearestFirst } from "./relevance.ts";
import { type ContextState, type MapContext, noteOffered } from "./state.ts";
import { restText } from "./wording.ts";

/** The most that one prompt brings, headings and markers included. */
const PROMPT_TOKENS = 400;
/** The most that the hits take of that, alone and where the prompt also names a directory. */
const HITS_TOKENS = { alone: 260, besidePairs: 170 };
/** In less room than this, a pair says nothing. */
const LEAST_PAIR_TOKENS = 30;
/** An agent that has seen no file yet gains most from the hits. */
const MAX_HITS = { atFirst: 8, later: 5 };
const MAX_CUT_PAIRS = 2;
/** Past this share of the budget, what is left is for other plugins' blocks. */
const LAST_SHARE = 0.8;
const HITS_NAME = "Files that may fit this prompt";

/** The directories that a prompt names, nearest first. */
export function findNamedDirectories(context: MapContext, atlas: Atlas, prompt: string): string[] {
  const named = directoriesNamedIn(prompt, atlas, fromRoot(context.root, context.cwd));
  return nearestFirst(context, named).slice(0, MAX_PAIRS_AN_EVENT);
}

/** One block with the best files for a prompt, or none where there is nothing sure and new to say. */
export async function offerHits(
  context: MapContext,
  layout: Layout,
  prompt: string,
  hasPairs: boolean,
): Promise<Block[]> {
  const found = findHits(layout, prompt, knowsAnyFile(context) ? MAX_HITS.later : MAX_HITS.atFirst);
  // No result at all means that the index is missing or damaged.
  if (!found || found.some(({ isStale }) => isStale)) await requestUpdate(context);
  const isKnown = createKnownCheck(context);
  const hits = (found ?? []).filter(({ path }) => !isKnown(path));

  const id = `hits-${hashText(hits.map(({ path }) => path).join("\n"))}`;
  const name = context.cwd === context.root ? HITS_NAME : `${HITS_NAME}, in ${context.root}`;
  const most = Math.min(measureRoom(context), hasPairs ? HITS_TOKENS.besidePairs : HITS_TOKENS.alone);
  const render = (): Block => ({ id, name, content: hits.map(renderHit).join("\n"), lifetime: "once" });
  while (hits.length > 0 && measureBlock(render()) > most) hits.pop();
  if (hits.length === 0) return [];
  const paths = hits.map(({ path }) => path);
  noteKnown(context, paths);
  return [render()];
}

/** Hits from the index of another worktree of the clone. Each is checked against this worktree's own file. */
export async function offerBorrowedHits(context: MapContext, prompt: string): Promise<Block[]> {
  const sibling = findSiblingMap(context.root);
  // A map made with other options may hold files that are excluded here.
  if (!sibling || readHead(sibling)?.optionsHash !== hashOptions(context.options)) return [];
  return offerHits(context, { ...sibling, root: context.root }, prompt, false);
}

/** The pairs of the directories that a prompt names, each cut to its share of the room that is left `beside` the hits. */
export async function offerCutPairs(
  context: MapContext,
  atlas: Atlas,
  { prompt, directories, beside }: { prompt: string; directories: string[]; beside: Block[] },
): Promise<Block[]> {
  const offered = context.state.context.get<ContextState>()?.offered;
  const due: { directory: string; whole: PairBlock }[] = [];
  for (const directory of directories) {
    const pair = due.length < MAX_CUT_PAIRS ? await pairBlock(context, atlas, directory) : undefined;
    // A part that the context holds is not followed by another, unless the pair has changed.
    const isHeld = pair && context.holds(pair.block.id) && offered?.[pair.block.id] === pair.block.revision;
    if (pair && !isHeld) due.push({ directory, whole: pair.block });
  }

  const blocks: Block[] = [];
  let room = beside.reduce((left, block) => left - measureBlock(block), measureRoom(context));
  for (const [place, { directory, whole }] of due.entries()) {
    const rest = restText(context, directory, whole.file ?? "");
    const frame = measureFrame(whole.id, whole.name) + estimateTokens(`\n${rest}`);
    const evenShare = room / (due.length - place);
    const share = evenShare - frame >= LEAST_PAIR_TOKENS ? evenShare : room;
    const isCut = measureBlock(whole) > share;
    if (isCut && share - frame < LEAST_PAIR_TOKENS) continue;
    const part = isCut ? cutPair(whole.content, share - frame, createLineWeigher(prompt, whole.content)) : "";
    const block = isCut ? { ...whole, content: `${part}\n${rest}`, revision: `part of ${whole.revision}` } : whole;
    blocks.push(block);
    noteOffered(context, [{ ...whole, isCut }]);
    room -= measureBlock(block);
  }
  return blocks;
}

function measureRoom({ budget }: MapContext): number {
  return Math.min(PROMPT_TOKENS, budget.limit * LAST_SHARE - budget.used);
}
