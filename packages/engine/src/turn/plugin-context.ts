import type { Context, Diagnostic, Event, Slot, State } from "@cuecard/core";
import { heldUnder, keyOf, tokensHeld } from "@cuecard/core/internal";
import type { PluginEntry } from "../config/setup.ts";
import { checkedDiagnostics } from "../plugins/results.ts";
import { projectContext } from "../project.ts";
import { type AgentRecord, openPluginData, slotOver } from "../state/formats.ts";
import { openRecords } from "../state/records.ts";
import type { Session } from "./session.ts";

/** An event as plugins meet it. */
export interface Occasion {
  session: Session;
  agent: AgentRecord;
  event: Event;
  cwd: string;
  budget: Context<unknown>["budget"];
}

export function occasionFor(session: Session, agent: AgentRecord, event: Event, cwd: string): Occasion {
  return { session, agent, event, cwd, budget: { limit: session.limits.tokens, used: tokensHeld(agent.ledger) } };
}

/** A context for one call. What the call sets is kept aside until `keep`, so a failed call changes nothing. */
export function pluginContext(
  { session, agent, event, cwd, budget }: Occasion,
  entry: PluginEntry,
  options: unknown,
): { context: Context<unknown>; keep(): void } {
  const { project, setup, record, transaction } = session;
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
  const state: State = {
    context: slotIn(agent.state),
    conversation: slotIn(record.state),
    worktree: slot(
      () => openPluginData(transaction, name).value,
      (value) => Object.assign(openPluginData(transaction, name), { value }),
    ),
    records: openRecords(transaction, name, (document) =>
      slot(
        () => document.value,
        (value) => Object.assign(document, { value }),
      ),
    ),
  };
  const context: Context<unknown> = Object.assign(projectContext(project, setup, entry, options, cwd), {
    // A copy for others' code, so that one plugin cannot change what another's guard is shown.
    event: entry.kind === "given" ? event : JSON.parse(JSON.stringify(event)),
    host: project.host,
    state,
    dryRun: session.mode === "dry-run",
    budget,
    holds: (id: string) => heldUnder(agent.ledger, keyOf(name, id)) !== undefined,
    cli: () => session.reach.cli,
    hasTools: () => session.reach.hasTools,
    report(diagnostic: Diagnostic) {
      for (const each of checkedDiagnostics([diagnostic])) session.report(each);
    },
  });
  const keep = (): void => {
    for (const [write, value] of changes) write(value);
  };
  return { context, keep };
}
