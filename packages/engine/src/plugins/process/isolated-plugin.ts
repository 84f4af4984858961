import { dirname } from "node:path";
import { type FullContext, messageOf, type Slot } from "@cuecard/core";
import { stampOf } from "@cuecard/files";
import type { PluginEntry } from "../../config/compiled-config.ts";
import type { Locate } from "../../config/issues.ts";
import { HOOK_LIMIT_MS, LOAD_LIMIT_MS } from "../deadline.ts";
import type { Inspection } from "../inspect-plugin.ts";
import type { CommandDescription, ContextHook, PluginSummary } from "../load-plugin.ts";
import type { OpenedPlugin, PluginFiles } from "../open-plugin.ts";
import { findPool, type Lease, type ProcessPool } from "./process-pool.ts";
import type { HookResult, Question, Request, SlotAddress } from "./protocol.ts";

/** Node's own start does not count against the plugin, since a busy machine can make it slow. */
const START_LIMIT_MS = 5000;
/** What a request still gets after the deadline, so that a quick plugin is not punished for a slow one. */
const LEAST_LIMIT_MS = 200;

/** A package or file plugin that runs in a process of its own. */
export class IsolatedPlugin implements OpenedPlugin {
  readonly #origin: PluginFiles;
  readonly #file: string;
  readonly #pool: ProcessPool;
  readonly #deadline: number;
  #lease: Lease | undefined;
  #configuration: Request | undefined;
  #loadingStartedAt = 0;

  constructor(origin: PluginFiles, processFile: string, deadline: number = Number.POSITIVE_INFINITY) {
    this.#origin = origin;
    this.#file = processFile;
    this.#pool = findPool(processFile, origin.path ?? origin.specifier);
    this.#deadline = deadline;
  }

  /** Importing a plugin and validating its options share one time limit. This is what is left of it. */
  get #loadingMs(): number {
    return LOAD_LIMIT_MS - (performance.now() - this.#loadingStartedAt);
  }

  async load({ afresh = false } = {}): Promise<PluginSummary> {
    const { specifier, kind, path, imports = [] } = this.#origin;
    if (afresh) this.#pool.retireAll();
    const lease = await this.#pool.lend(path ? [path, ...imports] : []);
    this.#lease = lease;
    if (lease.isNew) await lease.process.waitUntilReady(this.#shorten(START_LIMIT_MS));
    this.#loadingStartedAt = performance.now();
    try {
      const origin = { specifier, kind, ...(path && { path }) };
      const summary = await this.#send({ kind: "import", origin }, lease.isNew ? LOAD_LIMIT_MS : HOOK_LIMIT_MS);
      return summary as PluginSummary;
    } catch (error) {
      // Node remembers a failed import, so this process could never load the plugin.
      void lease.process.end();
      if (lease.isNew) throw error;
      // It has loaded the plugin before, so something that an earlier hook left running is to blame.
      this.#pool.noteFault(messageOf(error));
      return this.load({ afresh: true });
    }
  }

  async inspect(options: unknown, locate: Locate): Promise<Inspection> {
    const answer = (question: Question): unknown => (question.kind === "locate" ? locate(question.path) : undefined);
    const inspection = (await this.#send({ kind: "inspect", options }, this.#loadingMs, answer)) as Inspection;
    const loaded = (await this.#send({ kind: "files" }, this.#loadingMs)) as string[];
    // cuecard's own modules lie beside the file that the process runs.
    const isOwn = (path: string): boolean => dirname(path) === dirname(this.#file);
    const loadedFiles = loaded.filter((path) => !isOwn(path) && !/[\\/]node_modules[\\/]/.test(path));
    const stamps = this.#lease?.stamps;
    for (const path of loadedFiles) if (!stamps?.has(path)) stamps?.set(path, stampOf(path));
    return { ...inspection, loadedFiles };
  }

  async configure({ options, revalidate }: PluginEntry): Promise<void> {
    this.#configuration = { kind: "configure", entry: { options, ...(revalidate && { revalidate }) } };
    await this.#send(this.#configuration, this.#loadingMs);
  }

  async call(hook: ContextHook, context: FullContext<unknown>, limitMs: number): Promise<unknown> {
    // An earlier hook of this event may have ended the process.
    if (!this.#lease?.process.isAlive) {
      await this.load();
      if (this.#configuration) await this.#send(this.#configuration, this.#loadingMs);
    }
    // JSON leaves out the context's functions.
    const { options: _options, state: _state, ...data } = context;
    const answer = (question: Question): unknown => answerQuestion(question, context);
    const { value, changes } = (await this.#send({ kind: "hook", hook, data }, limitMs, answer)) as HookResult;
    for (const change of changes) findSlot(context, change.address).set(change.value);
    return value;
  }

  async listCommands(): Promise<CommandDescription[]> {
    return (await this.#send({ kind: "commands" }, HOOK_LIMIT_MS)) as CommandDescription[];
  }

  async makeJsonSchema(): Promise<Record<string, unknown> | undefined> {
    return (await this.#send({ kind: "schema" }, this.#loadingMs)) as Record<string, unknown> | undefined;
  }

  takeFault(): string | undefined {
    return this.#pool.takeFault();
  }

  close(): void {
    if (this.#lease) this.#pool.giveBack(this.#lease);
    this.#lease = undefined;
  }

  #send(request: Request, limitMs: number, answer?: (question: Question) => unknown): Promise<unknown> {
    if (!this.#lease) throw new Error("it is not loaded");
    this.#lease.process.onQuestion = answer;
    return this.#lease.process.request(request, this.#shorten(limitMs));
  }

  #shorten(limitMs: number): number {
    return Math.max(LEAST_LIMIT_MS, Math.min(limitMs, this.#deadline - Date.now()));
  }
}

function findSlot({ state }: FullContext<unknown>, address: SlotAddress): Slot {
  return "record" in address ? state.records.open(address.record) : state[address.scope];
}

function answerQuestion(question: Question, context: FullContext<unknown>): unknown {
  switch (question.kind) {
    case "slot":
      return findSlot(context, question.address).get();
    case "records":
      return context.state.records.list();
    case "clone":
      return context.state.clone.get();
    case "holds":
      return context.holds(question.blockId);
    case "report":
      return context.report(question.diagnostic);
    case "locate":
      return undefined;
    default:
      return context[question.kind]();
  }
}
