import type { Block, FullContext } from "@cuecard/core";
import type { RecapOptions } from "../options.ts";
import { locateFullFile, writeFullFile } from "../record/full-file.ts";
import { readTurns } from "../record/store.ts";
import { readUserNotes } from "../record/user-notes.ts";
import { markNothingToSay, RECAP_BLOCK } from "./due.ts";
import { renderRecap, renderWholeRecap } from "./render-recap.ts";
import { type Recap, summarise } from "./summarise.ts";
import { renderNoteHint } from "./wording.ts";

/** What the engine adds to a block: its heading, its marker, and the line that says it replaces an earlier one. */
const FRAME_TOKENS = 40;
const FRAME_SIZE = 200;
/** The recap leaves the rest of a small budget to the other blocks. */
const BUDGET_SHARE = 0.6;

/** The recap as it stood at the last compaction. */
export function makeRecapBlocks(context: FullContext<RecapOptions>): Block[] {
  const { event, state, host, options, budget } = context;
  const turns = readTurns(state.records, event.conversation);
  const at = turns.findLastIndex(({ compaction }) => compaction);
  const earlier = turns.slice(0, Math.max(at, 0));
  const userNotes = readUserNotes(state.records);
  const recap = summarise(earlier, userNotes, turns[at]?.compaction);
  const path = locateFullFile(context, event.conversation);
  const wholeText = renderWholeRecap(summarise(earlier, userNotes));
  const hasFile = path !== undefined && !isEmpty(recap) && (context.dryRun || writeFullFile(path, wholeText));
  // A rewind that left the recap in the context needs no new one.
  if (event.cause === "rewind" && context.holds(RECAP_BLOCK)) return [];

  const content = renderRecap(recap, {
    tokens: Math.min(options.tokens, Math.floor(budget.limit * BUDGET_SHARE)) - FRAME_TOKENS,
    cap: host.cap && { ...host.cap, size: host.cap.size - FRAME_SIZE },
    file: hasFile ? path : undefined,
    footer: renderNoteHint(context.cli(), context.hasTools()),
  });
  if (isEmpty(recap) || content === "") {
    markNothingToSay(context);
    return [];
  }
  // A standing block would keep a copy of the prompts in the ledger, which `recap forget` does not reach.
  const block: Block = {
    id: RECAP_BLOCK,
    name: "Recap",
    content,
    priority: "pinned",
    lifetime: "once",
    audience: "main",
  };
  return [hasFile ? { ...block, file: path } : block];
}

function isEmpty({ statements, handedOver, notes, failures, files, plan }: Recap): boolean {
  return !plan && [statements, handedOver, notes, failures, files].every((list) => list.length === 0);
}
