import { MAIN_AGENT } from "@cuecard/core";
import { asFields, asList, asText, type Fields } from "../shared/fields.ts";

/** The part of OpenCode's client that cuecard calls. */
export interface Client {
  tui: { showToast(request: { body: { message: string; variant: "info" } }): Promise<unknown> };
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: unknown }>;
    messages(request: { path: { id: string } }): Promise<{ data?: unknown }>;
    promptAsync(request: { path: { id: string }; body: object }): Promise<unknown>;
  };
}

/** What this process knows of a session. A subagent is a session of its own, with a parent. */
export interface Session {
  conversation: string;
  agent: string;
  hasStarted?: boolean;
  /** The agent and model of the latest prompt. */
  mode?: { agent?: unknown; model?: unknown };
  window?: number | undefined;
  /** Set between the start of a compaction and its request, which cuecard adds nothing to. */
  isCompacting?: boolean;
  /** Set from a prompt until the session is next idle, unless the user interrupts it. */
  isWorking?: boolean;
  /** The reason that the agent has just been sent back with, then `true` for the turn that this starts. */
  sentBack?: string | boolean;
  /** The latest of the agent's messages in this turn. */
  answer?: { id: unknown; text: string } | undefined;
}

export class Sessions {
  readonly #client: Client;
  readonly #parents = new Map<string, string | undefined>();
  readonly #sessions = new Map<string, Promise<Session>>();

  constructor(client: Client) {
    this.#client = client;
  }

  created(info: unknown): void {
    const { id, parentID } = asFields(info);
    this.#parents.set(String(id), asText(parentID));
  }

  isCreatedHere(id: string): boolean {
    return this.#parents.has(id);
  }

  get(id: string): Promise<Session> {
    const session = this.#sessions.get(id) ?? this.#find(id);
    this.#sessions.set(id, session);
    return session;
  }

  /** All the messages of a session, also those that were compacted. Undefined if OpenCode does not give them. */
  async listMessages(id: string): Promise<Fields[] | undefined> {
    try {
      const { data } = await this.#client.session.messages({ path: { id } });
      return Array.isArray(data) ? asList(data) : undefined;
    } catch {
      return undefined;
    }
  }

  async #find(id: string): Promise<Session> {
    const parent = this.#parents.has(id) ? this.#parents.get(id) : await this.#askForParent(id);
    if (parent === undefined) return { conversation: id, agent: MAIN_AGENT };
    return { conversation: (await this.get(parent)).conversation, agent: id };
  }

  async #askForParent(id: string): Promise<string | undefined> {
    try {
      return asText(asFields((await this.#client.session.get({ path: { id } })).data).parentID);
    } catch {
      return undefined;
    }
  }
}
