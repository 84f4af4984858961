import { MAIN_AGENT } from "@cuecard/core";
import { asFields, asList, asText, type Fields } from "../shared/fields.ts";

/** The part of OpenCode's client that cuecard calls. */
export interface Client {
  tui: { showToast(request: { body: { message: string; variant: "info" } }): Promise<unknown> };
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: unknown }>;
    list(): Promise<{ data?: unknown }>;
    messages(request: { path: { id: string } }): Promise<{ data?: unknown }>;
    promptAsync(request: { path: { id: string }; body: object }): Promise<unknown>;
  };
}

/** What this process knows of a session. A subagent is a session of its own, with a parent. */
export interface Session {
  conversation: string;
  agent: string;
  hasStarted?: boolean;
  /** Set once its history has been compared with what cuecard knows, and cleared when the user takes turns back. */
  isHistoryKnown?: boolean;
  /** The report of the latest compaction, which the next prompt and request wait for. */
  report?: Promise<unknown>;
  /** The slash command, as it was typed, that the next prompt is made from. */
  command?: string | undefined;
  /** The agent and model of the latest prompt. */
  mode?: { agent?: unknown; model?: unknown };
  window?: number | undefined;
  /** Set between the start of a compaction and its request, which cuecard adds nothing to. */
  isCompacting?: boolean;
  /** Set from a prompt until the session is next idle, unless the user interrupts it. */
  isWorking?: boolean;
  /** The reason that the agent has just been sent back with, then `true` for the turn that this starts. */
  sentBack?: string | boolean;
  /** The plan file that the user is about to be asked to approve, where that follows `plan_exit`. */
  proposedPlan?: string | undefined;
  /** The latest of the agent's messages in this turn. */
  answer?: { id: unknown; text: string } | undefined;
}

export class Sessions {
  readonly #client: Client;
  /** The sessions that were created in this process, as they were then. */
  readonly #created = new Map<string, Fields>();
  readonly #sessions = new Map<string, Promise<Session>>();

  constructor(client: Client) {
    this.#client = client;
  }

  created(info: unknown): void {
    this.#created.set(String(asFields(info).id), asFields(info));
  }

  isCreatedHere(id: string): boolean {
    return this.#created.has(id);
  }

  get(id: string): Promise<Session> {
    const session = this.#sessions.get(id) ?? this.#find(id);
    this.#sessions.set(id, session);
    return session;
  }

  async findTitle(id: string): Promise<string | undefined> {
    return asText((await this.#describe(id)).title);
  }

  /** The project's sessions, the latest first. */
  async list(): Promise<Fields[]> {
    return asList(await ask(() => this.#client.session.list()));
  }

  /** All the messages of a session, also those that were compacted. Undefined if OpenCode does not give them. */
  async listMessages(id: string): Promise<Fields[] | undefined> {
    const data = await ask(() => this.#client.session.messages({ path: { id } }));
    return Array.isArray(data) ? asList(data) : undefined;
  }

  async #find(id: string): Promise<Session> {
    const parent = asText((await this.#describe(id)).parentID);
    if (parent === undefined) return { conversation: id, agent: MAIN_AGENT };
    return { conversation: (await this.get(parent)).conversation, agent: id };
  }

  async #describe(id: string): Promise<Fields> {
    return this.#created.get(id) ?? asFields(await ask(() => this.#client.session.get({ path: { id } })));
  }
}

/** The data of a call to OpenCode. Undefined if the call fails, since no event is worth stopping for that. */
async function ask(call: () => Promise<{ data?: unknown }>): Promise<unknown> {
  try {
    return (await call()).data;
  } catch {
    return undefined;
  }
}
