import { type Diagnostic, hashText, MAIN_AGENT } from "@cuecard/core";
import { defuse, type Limits, tokenLimit } from "@cuecard/core/internal";
import type { CompiledConfig } from "../config/compiled-config.ts";
import type { Project } from "../project.ts";
import { type AgentRecord, type ConversationRecord, openConversation, openSubagent } from "../state/formats.ts";
import { type LogEntry, toLogEntry } from "../state/log.ts";
import { Transaction } from "../state/transaction.ts";

/** `unsaved` is a real event whose state cannot be written. */
export type Mode = "saved" | "unsaved" | "dry-run";

const MOST_SPENT = 1000;

/** One conversation, within one transaction. */
export class ConversationState {
  readonly project: Project;
  readonly config: CompiledConfig;
  readonly transaction: Transaction;
  readonly id: string;
  readonly mode: Mode;
  readonly record: ConversationRecord;
  /** The hooks that ran out of time, and are not waited for again when the event is replayed. */
  readonly timedOut: Map<string, Error>;
  readonly log: LogEntry[] = [];
  /** Whether a ledger is new, which is the moment to clear out old ones. */
  addsLedger: boolean;
  /** The agent of the latest input. */
  latestAgent: string = MAIN_AGENT;
  readonly #opened = new Set<string>();
  #reported: Diagnostic[] = [];
  #cloneTransaction: Transaction | undefined;

  constructor(facts: Pick<ConversationState, "project" | "config" | "transaction" | "id" | "mode" | "timedOut">) {
    this.project = facts.project;
    this.config = facts.config;
    this.transaction = facts.transaction;
    this.id = facts.id;
    this.mode = facts.mode;
    this.timedOut = facts.timedOut;
    const document = openConversation(this.transaction, this.id);
    this.record = document.value;
    this.addsLedger = document.isNew;
  }

  /** Reads what all the clone's worktrees share. It is never committed. */
  get cloneTransaction(): Transaction {
    this.#cloneTransaction ??= new Transaction(this.project.openCloneStore());
    return this.#cloneTransaction;
  }

  get limits(): Limits {
    const { cap, window } = this.project.host;
    return {
      tokens: tokenLimit(this.config.budget, this.record.window ?? window),
      cap,
      wrapperTags: this.project.wrapperTags,
    };
  }

  /** Text that is safe to put before the model. */
  defuse(text: string): string {
    return defuse(text, this.project.wrapperTags);
  }

  /** Kept, because finding it out means searching PATH and reading the host's settings. */
  get reach(): NonNullable<ConversationRecord["reach"]> {
    this.record.reach ??= { cli: this.project.cli(), hasTools: this.project.hasTools() };
    return this.record.reach;
  }

  agent(id: string): AgentRecord {
    if (id === MAIN_AGENT) return this.record.main;
    const { value, isNew } = openSubagent(this.transaction, this.id, id);
    this.addsLedger ||= isNew;
    if (isNew && !this.#opened.has(id) && this.project.host.subagents === "inherited") {
      // As `once` until offered to it, so that a block meant for the parent alone is left in peace.
      for (const [key, held] of Object.entries(this.record.main.ledger.held)) {
        value.ledger.held[key] = { ...held, lifetime: "once" };
      }
      value.spliced = [...this.record.main.spliced];
    }
    this.#opened.add(id);
    return value;
  }

  isDone(key: string): boolean {
    return this.record.spent.includes(hashText(key));
  }

  /** True the first time for each key in this conversation. */
  doOnce(key: string): boolean {
    if (this.isDone(key)) return false;
    this.record.spent = [...this.record.spent.slice(1 - MOST_SPENT), hashText(key)];
    return true;
  }

  /** Tells the user once for each `key`. */
  report(diagnostic: Diagnostic, key = `${diagnostic.code} ${diagnostic.message}`): void {
    if (!this.doOnce(`told ${key}`)) return;
    this.#reported.push(diagnostic);
    this.log.push(toLogEntry(diagnostic));
  }

  /** What has been reported since the last call. */
  takeReported(): Diagnostic[] {
    for (const diagnostic of this.transaction.diagnostics.splice(0)) this.report(diagnostic);
    for (const diagnostic of this.#cloneTransaction?.diagnostics.splice(0) ?? []) this.report(diagnostic);
    return this.#reported.splice(0);
  }
}
