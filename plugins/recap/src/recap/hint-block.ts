import { type Block, type FullContext, oneLine, shellQuote } from "@cuecard/core";
import { DAY_MS } from "../record/expire.ts";
import { readHeads } from "../record/store.ts";
import { readBranch } from "../recording/branch.ts";

/** Long enough to span a weekend. */
const RECENT_MS = 3 * DAY_MS;
/** A conversation that starts this soon after `cuecard handoff` is about to be given the recap itself. */
const HANDOFF_MS = 60 * 1000;
const MOST_SEARCHED = 20;

/** One line for a new conversation, on how to read this branch's latest recap. */
export function makeHintBlocks(context: FullContext<unknown>): Block[] {
  const { event, state } = context;
  const branch = readBranch(context);
  const heads = readHeads(state.records, MOST_SEARCHED).filter(
    ({ conversation }) => conversation !== event.conversation,
  );
  if (heads.some(({ handedOffAt = 0 }) => event.source !== "clear" && Date.now() - handedOffAt < HANDOFF_MS)) return [];
  const head = heads.find(({ title, turn }) => title !== undefined && turn.branch === branch);
  if (!head || Date.now() - head.updatedAt > RECENT_MS) return [];
  const cli = context.cli();
  if (!cli) return [];
  const command = `${cli} recap show ${shellQuote(oneLine(head.conversation))}`;
  const content = `If the user refers to earlier work on this branch, \`${command}\` has its recap.`;
  return [{ id: "earlier", name: "Earlier conversation", content, lifetime: "once", audience: "main" }];
}
