import { type FullContext, MAIN_AGENT } from "@cuecard/core";
import type { RecapOptions } from "../options.ts";
import { markCompacted } from "../recap/due.ts";
import { expireRecords } from "../record/expire.ts";
import { removeFullFiles } from "../record/full-file.ts";
import { appendToHead, makeName, type Owner, readHead, readTurns, writeTurns } from "../record/store.ts";
import { appendTurns, type Turn } from "../record/turn.ts";
import { readBranch } from "./branch.ts";
import { findQuotedTurns } from "./carry-over.ts";
import { inheritFromParent } from "./fork.ts";
import { makePromptTurns } from "./prompt-turns.ts";
import { dropRewoundTurns, hashPrompt } from "./rewind.ts";
import { recordWork } from "./work.ts";

/** In characters. A record that outgrows this is shrunk by a third, so that it is seldom shrunk. */
const RECORD_LIMIT = 300_000;
const MOST_MESSAGES = 5;
const MOST_KEPT_PROMPTS = 1000;

type RecapContext = FullContext<RecapOptions>;

/** Adds what an event tells to its conversation's record. */
export async function recordEvent(context: RecapContext): Promise<void> {
  const { event } = context;
  const owner = { conversation: event.conversation, host: context.host.id };
  const isMain = event.agent === MAIN_AGENT;
  if (event.kind === "start" && !context.dryRun) expireRecords(context.state.records, context);
  if (event.kind === "start" && event.source === "clear" && isMain) setAside(context, owner);
  if (event.fork) inheritFromParent(context, owner);

  if (event.kind === "after-tool") recordWork(context, owner);
  if (!isMain) return;
  if (event.kind === "stop") recordWork(context, owner);
  if (event.kind === "prompt") await addTurns(context, owner, await makePromptTurns(context));
  if (event.kind === "compacted" && event.cause === "rewind") recordRewind(context, owner);
  else if (event.kind === "compacted") await recordCompaction(context, owner);
}

async function addTurns(context: RecapContext, owner: Owner, added: Omit<Turn, "number">[]): Promise<void> {
  if (added.length === 0) return;
  const { records } = context.state;
  const branch = readBranch(context);
  const withBranch = added.map((turn, index) => (branch && index === added.length - 1 ? { ...turn, branch } : turn));
  if (appendToHead(records, owner, withBranch)) return;
  let turns = dropOldMessages(appendTurns(readTurns(records, owner.conversation), withBranch));
  if (JSON.stringify(turns).length > RECORD_LIMIT) {
    const { shrinkTurns } = await import("../record/shrink.ts");
    turns = shrinkTurns(turns, (RECORD_LIMIT * 2) / 3);
  }
  writeTurns(records, owner, turns);
}

/** A handoff needs only the agent's last message. A few more are kept for the sake of a rewind. */
function dropOldMessages(turns: Turn[]): Turn[] {
  const old = new Set(turns.filter(({ lastMessage }) => lastMessage).slice(0, -MOST_MESSAGES));
  return turns.map((turn) => {
    const { lastMessage: _message, ...rest } = turn;
    return old.has(turn) ? rest : turn;
  });
}

async function recordCompaction(context: RecapContext, owner: Owner): Promise<void> {
  const { records } = context.state;
  const kept = context.event.keptPrompts?.slice(-MOST_KEPT_PROMPTS) ?? [];
  markCompacted(context);
  if (!readHead(records, owner.conversation)) return;
  // The branch and the host's todo list, as they are now, belong to the turn that the compaction ends.
  recordWork(context, owner);
  const quotedTurns = findQuotedTurns(readTurns(records, owner.conversation), kept);
  await addTurns(context, owner, [{ compaction: { keptPrompts: kept.map(hashPrompt), quotedTurns } }]);
}

function recordRewind(context: RecapContext, owner: Owner): void {
  const { records } = context.state;
  const { keptPrompts } = context.event;
  const before = readTurns(records, owner.conversation);
  const turns = keptPrompts ? dropRewoundTurns(before, keptPrompts) : before;
  if (turns.length < before.length) writeTurns(records, owner, turns);
  // The file may hold what was rewound. It is written again where a recap still applies.
  if (!context.dryRun) removeFullFiles(context, (name) => name === makeName(owner.conversation));
  if (turns.some(({ compaction }) => compaction)) markCompacted(context);
}

/** Some hosts keep a conversation's id when it is cleared. Its record then goes on under another. */
function setAside({ state: { records } }: RecapContext, owner: Owner): void {
  const head = readHead(records, owner.conversation);
  if (!head) return;
  let count = 1;
  while (readHead(records, `${owner.conversation}.${count}`)) count++;
  const turns = readTurns(records, owner.conversation);
  writeTurns(records, { ...owner, conversation: `${owner.conversation}.${count}` }, turns, head.updatedAt);
  writeTurns(records, owner, []);
}
