import { MAIN_AGENT } from "@cuecard/core";
import { heldUnder } from "@cuecard/core/internal";
import { isProcessRunning } from "@cuecard/files";
import { type AgentRecord, agentFormat, conversationFormat, LEDGER_DIRECTORY } from "./formats.ts";
import { fileStore } from "./store.ts";
import { Transaction } from "./transaction.ts";
import { listOtherWorktrees } from "./worktrees.ts";

export interface AgentSummary {
  id: string;
  /** In milliseconds since the epoch. */
  lastEventAt: number;
  isLive: boolean;
  blocks: { source: string; id: string; name: string; tokens: number }[];
  compactions: number;
  refusals: number;
}

export interface ConversationSummary extends AgentSummary {
  host: string;
  root: string;
  stateDirectory: string;
  hostPid: number | undefined;
  clearedAt: number | undefined;
  subagents: AgentSummary[];
}

const MINUTE_MS = 60_000;
/** Hosts do not say when a conversation ends, so one that has been silent this long counts as ended. */
const SILENCE_MS = 60 * MINUTE_MS;
/** Not every host says when a subagent stops, and a subagent never waits for the user. */
const SUBAGENT_SILENCE_MS = 10 * MINUTE_MS;
/** Older ledgers are not read. By then a process id may have been used again. */
const RECENT_MS = 24 * 60 * MINUTE_MS;

/** The conversations of the last day in all the clone's worktrees, the latest first. */
export function listConversations(origin: Parameters<typeof listOtherWorktrees>[0]): ConversationSummary[] {
  const places = [origin, ...listOtherWorktrees(origin).filter(({ isRemoved }) => !isRemoved)];
  const found = places.flatMap(({ root, stateDirectory }) => (stateDirectory ? readLedgers(root, stateDirectory) : []));
  found.sort((one, other) => other.lastEventAt - one.lastEventAt);
  // A conversation that has moved between worktrees has a ledger in each.
  const latest = found.filter((each, index) => found.findIndex(({ id }) => id === each.id) === index);
  return latest.map((conversation) => {
    const isLive = judgeLive(conversation, latest);
    const subagents = conversation.subagents.map((agent) => ({ ...agent, isLive: isLive && agent.isLive }));
    return { ...conversation, isLive, subagents };
  });
}

function judgeLive(conversation: ConversationSummary, latestFirst: ConversationSummary[]): boolean {
  const { hostPid, lastEventAt, isLive: isRecent } = conversation;
  if (hostPid === undefined) return isRecent;
  if (!isProcessRunning(hostPid)) return false;
  const later = latestFirst.filter((other) => other.hostPid === hostPid && other.lastEventAt > lastEventAt);
  if (later.some(({ clearedAt = 0 }) => clearedAt > lastEventAt)) return false;
  // The latest conversation of a running host is waiting for its user, however long that takes.
  return isRecent || later.length === 0;
}

function readLedgers(root: string, stateDirectory: string): ConversationSummary[] {
  const transaction = new Transaction(fileStore(stateDirectory));
  const files = transaction.list(LEDGER_DIRECTORY).filter(({ name }) => name.endsWith(".json"));
  const recent = files.filter(({ changedAt }) => Date.now() - changedAt < RECENT_MS);
  return recent.flatMap((file) => {
    // A subagent's ledger is named `CONVERSATION.AGENT.json`.
    const [stem, ...rest] = file.name.split(".");
    if (rest.length > 1) return [];
    const record = transaction.open(`${LEDGER_DIRECTORY}/${file.name}`, conversationFormat).value;
    const { id, host, hostPid, clearedAt } = record;
    if (typeof id !== "string" || typeof host !== "string") return [];

    const subagents = recent
      .filter(({ name }) => name !== file.name && name.startsWith(`${stem}.`))
      .map(({ name, changedAt }) => {
        const agent = transaction.open(`${LEDGER_DIRECTORY}/${name}`, agentFormat).value;
        return summarize(agent, agent.id ?? name.split(".")[1] ?? name, changedAt, SUBAGENT_SILENCE_MS);
      });
    const lastEventAt = Math.max(file.changedAt, ...subagents.map((agent) => agent.lastEventAt));
    const main = summarize(record.main, MAIN_AGENT, lastEventAt, SILENCE_MS);
    return [{ ...main, id, host, root, stateDirectory, hostPid, clearedAt, subagents }];
  });
}

function summarize(agent: AgentRecord, id: string, lastEventAt: number, silenceMs: number): AgentSummary {
  const { ledger, compactions = 0, refusals = 0, hasStopped } = agent;
  const blocks = Object.keys(ledger.held).flatMap((key) => {
    const held = heldUnder(ledger, key);
    const [source = "", ...rest] = key.split("/");
    return held ? [{ source, id: rest.join("/"), name: held.name, tokens: held.tokens }] : [];
  });
  const isLive = !hasStopped && Date.now() - lastEventAt < silenceMs;
  return { id, lastEventAt, isLive, blocks, compactions, refusals };
}
