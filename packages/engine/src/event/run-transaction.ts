import { type Conversation, type Diagnostic, type EngineInput, MAIN_AGENT } from "@cuecard/core";
import type { CompiledConfig } from "../config/compiled-config.ts";
import type { Project } from "../project.ts";
import { openConversation, openSubagent } from "../state/formats.ts";
import { appendLog } from "../state/log.ts";
import type { Store } from "../state/store.ts";
import { sweep } from "../state/sweep.ts";
import { Transaction } from "../state/transaction.ts";
import { isFirstUnsaved, unsavedDiagnostic } from "../state/unsaved.ts";
import { touchLedger } from "./activity.ts";
import { ConversationState, type Mode } from "./conversation-state.ts";
import { type FullReply, formatDiagnostic, handleInput } from "./handle-input.ts";

interface OpenConversation<Memory> extends Conversation<Memory> {
  send(input: EngineInput): Promise<FullReply>;
  state: ConversationState;
}

type FullHandler<Memory, Result> = (conversation: OpenConversation<Memory>) => Promise<Result>;

interface Attempt<Result> {
  result: Result;
  state: ConversationState;
}

/** Tells afterwards whether an event's changes were committed, should its process be killed before it answers. */
export interface Receipt {
  id: string;
  conversation: string;
  agent: string;
}

/** Called under the lock, just before an event's changes are committed. */
export type BeforeCommit<Result> = (result: Result, receipt: Receipt) => void;

/** More than the events that one agent can have under way at once. */
const MOST_RECEIPTS = 32;

/**
 * Handles one host event in one transaction. The handler runs without the lock, which the usual event, changing
 * nothing, never needs. It runs again under the lock only if another event has written meanwhile.
 */
export async function runTransaction<Memory, Result>(
  project: Project,
  config: CompiledConfig,
  id: string,
  handler: FullHandler<Memory, Result>,
  beforeCommit?: BeforeCommit<Result>,
): Promise<Result> {
  const timedOut = new Map<string, Error>();
  const attempt = (store: Store, mode: Mode, fault?: Diagnostic): Promise<Attempt<Result>> => {
    const state = new ConversationState({ project, config, id, mode, timedOut, transaction: new Transaction(store) });
    if (fault) state.report(fault);
    return runHandler(state, handler);
  };
  const commit = async (store: Store, first: Attempt<Result>): Promise<Attempt<Result>> => {
    if (!first.state.transaction.hasChanges()) return first;
    return store.locked(async () => {
      const last = first.state.transaction.isOutdated() ? await attempt(store, "saved") : first;
      beforeCommit?.(last.result, addReceipt(last.state));
      last.state.transaction.commit();
      return last;
    });
  };

  const { fallback, stateDirectory } = project;
  const store = fallback && !(await fallback.flush()) ? fallback : project.store;
  const first = await attempt(store, "saved");
  let last: Attempt<Result>;
  try {
    last = await commit(store, first);
  } catch (error) {
    const fault = unsavedDiagnostic(stateDirectory, error);
    if (fallback) last = await commit(fallback, await attempt(fallback, "saved", fault));
    else last = await attempt(store, "unsaved", fault);
  }
  touchLedger(last.state);
  appendLog(stateDirectory, last.state.log);
  if (last.state.addsLedger && stateDirectory) sweep(stateDirectory);
  return last.result;
}

/** Runs a handler on a new conversation, and throws the state away. */
export async function dryRun<Result>(
  project: Project,
  config: CompiledConfig,
  handler: FullHandler<object, Result>,
): Promise<Result> {
  const transaction = new Transaction(project.store);
  const state = new ConversationState({
    project,
    config,
    id: "dry-run",
    mode: "dry-run",
    timedOut: new Map(),
    transaction,
  });
  return (await runHandler(state, handler)).result;
}

/** The id goes into the agent's ledger, which is the last file that a commit writes. */
function addReceipt(state: ConversationState): Receipt {
  const id = Math.random().toString(36).slice(2, 10);
  const agent = state.agent(state.latestAgent);
  agent.receipts = [...(agent.receipts ?? []), id].slice(-MOST_RECEIPTS);
  return { id, conversation: state.id, agent: state.latestAgent };
}

export function isCommitted(store: Store, { id, conversation, agent }: Receipt): boolean {
  const transaction = new Transaction(store);
  const isMain = agent === MAIN_AGENT;
  const record = isMain
    ? openConversation(transaction, conversation).value.main
    : openSubagent(transaction, conversation, agent).value;
  return record.receipts?.includes(id) === true;
}

async function runHandler<Memory, Result>(
  state: ConversationState,
  handler: FullHandler<Memory, Result>,
): Promise<Attempt<Result>> {
  const send = async (input: EngineInput): Promise<FullReply> => {
    const reply = await handleInput(state, input);
    return state.mode === "unsaved" ? withoutRepeatedMessages(state, input, reply) : reply;
  };
  const getMemory = (agent = MAIN_AGENT): Partial<Memory> => state.agent(agent).memory as Partial<Memory>;
  return { result: await handler({ getMemory, send, state }), state };
}

/** With no saved state to say what the user has been told, each event would tell them again. */
function withoutRepeatedMessages({ project, id }: ConversationState, input: EngineInput, reply: FullReply): FullReply {
  const isNew = (message: string): boolean =>
    isFirstUnsaved(`${project.root} ${id} ${message}`, project.env) ?? input.event?.kind === "start";
  const messages = reply.messages.filter(isNew);
  const diagnostics = reply.diagnostics.filter((diagnostic) => messages.includes(formatDiagnostic(diagnostic)));
  return { ...reply, messages, diagnostics };
}
