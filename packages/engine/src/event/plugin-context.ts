import type { Diagnostic, Event, FullContext, FullState, Slot } from "@cuecard/core";
import { blockKey, heldUnder, tokensHeld } from "@cuecard/core/internal";
import type { PluginEntry } from "../config/compiled-config.ts";
import { checkedDiagnostics } from "../plugins/results.ts";
import { projectContext } from "../project.ts";
import { type AgentRecord, openPluginData, slotOver } from "../state/formats.ts";
import { openRecords } from "../state/records.ts";
import type { ConversationState } from "./conversation-state.ts";

/** An event as plugins meet it. */
export interface EventScope {
  conversation: ConversationState;
  agent: AgentRecord;
  event: Event;
  cwd: string;
  budget: FullContext<unknown>["budget"];
}

export function createScope(
  conversation: ConversationState,
  agent: AgentRecord,
  event: Event,
  cwd: string,
): EventScope {
  return {
    conversation,
    agent,
    event,
    cwd,
    budget: { limit: conversation.limits.tokens, used: tokensHeld(agent.ledger) },
  };
}

/** A context for one call. What the call sets is kept aside until `keep`, so a failed call changes nothing. */
export function pluginContext(
  { conversation, agent, event, cwd, budget }: EventScope,
  entry: PluginEntry,
): { context: FullContext<unknown>; keep(): void } {
  const { project, config, record, transaction } = conversation;
  const { name } = entry;
  const changes = new Map<(value: unknown) => void, unknown>();
  const slot = (read: () => unknown, write: (value: unknown) => void): Slot =>
    slotOver(
      () => (changes.has(write) ? changes.get(write) : read()),
      (value) => changes.set(write, value),
    );
  const slotIn = (values: Record<string, unknown>): Slot =>
    slot(
      () => values[name],
      (value) => Object.assign(values, { [name]: value }),
    );
  const state: FullState = {
    context: slotIn(agent.state),
    conversation: slotIn(record.state),
    worktree: slot(
      () => openPluginData(transaction, name).value,
      (value) => Object.assign(openPluginData(transaction, name), { value }),
    ),
    clone: {
      get: <T>() => structuredClone(openPluginData(conversation.cloneTransaction, name).value) as T | undefined,
    },
    records: openRecords(transaction, name, (document) =>
      slot(
        () => document.value,
        (value) => Object.assign(document, { value }),
      ),
    ),
  };
  const context: FullContext<unknown> = Object.assign(projectContext(project, config, entry, entry.options, cwd), {
    // A copy for others' code, so that one plugin cannot change what another's guard is shown.
    event: entry.kind === "given" ? event : JSON.parse(JSON.stringify(event)),
    host: project.host,
    state,
    dryRun: conversation.mode === "dry-run",
    budget,
    holds: (id: string) => heldUnder(agent.ledger, blockKey(name, id)) !== undefined,
    cli: () => conversation.reach.cli,
    hasTools: () => conversation.reach.hasTools,
    report(diagnostic: Diagnostic) {
      for (const each of checkedDiagnostics([diagnostic])) conversation.report(each);
    },
  });
  const keep = (): void => {
    for (const [write, value] of changes) write(value);
  };
  return { context, keep };
}
