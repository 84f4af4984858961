import { randomUUID } from "node:crypto";
import { asFields, asList, type Fields, joinText } from "../shared/fields.ts";
import type { Insertion } from "../shared/insertions.ts";
import { describeAgent, identify } from "./messages.ts";
import { reportRequest } from "./requests.ts";
import type { Session } from "./session.ts";
import { BUILDER_WAIT_MS, LATE, waitAtMost } from "./time-limits.ts";

/**
 * Adds blocks to requests, in two steps. Only the hook sees the messages' ids and the agent, but only the message
 * builder, which Cline runs next, may take long. So the hook only leaves a placeholder, and the builder does the work.
 */
export class Deliveries {
  readonly #session: Session;
  readonly #startedAgents = new Set<string>();
  /** The hook's payloads that wait for the builder, by the text of their placeholders. */
  readonly #waiting = new Map<string, Fields>();

  constructor(session: Session) {
    this.#session = session;
  }

  get hasSeenRequest(): boolean {
    return this.#startedAgents.size > 0 || this.#waiting.size > 0;
  }

  /** The messages of a request, with a placeholder at their end. */
  addPlaceholder(payload: Fields): Fields[] {
    const text = `(no new context ${randomUUID()})`;
    this.#waiting.set(text, payload);
    return [...listMessages(payload), { id: text, createdAt: Date.now(), ...makeMessage(text) }];
  }

  /** The messages without the placeholder, and with the agent's deliveries among them. */
  async fill(built: Fields[]): Promise<Fields[]> {
    const placeholder = built.findLast(({ content }) => this.#waiting.has(joinText(content)));
    const key = joinText(placeholder?.content);
    const payload = this.#waiting.get(key);
    if (!payload) return built;
    this.#waiting.delete(key);

    const { agent } = describeAgent(payload.snapshot);
    const isStart = !this.#startedAgents.has(agent);
    this.#startedAgents.add(agent);
    const work = this.#session.enqueue(agent, () => reportRequest(this.#session, payload, isStart));
    const pins = await waitAtMost(BUILDER_WAIT_MS, work);
    const messages = built.filter((message) => message !== placeholder);
    return pins === LATE ? messages : insertPins(messages, listMessages(payload), pins ?? []);
  }
}

function listMessages({ request }: Fields): Fields[] {
  return asList(asFields(request).messages);
}

function makeMessage(text: string): Fields {
  return { role: "user", content: [{ type: "text", text }] };
}

/** The builder's messages have no ids, so a pin's place is counted among the hook's `originals`. */
function insertPins(messages: Fields[], originals: Fields[], pins: Insertion[]): Fields[] {
  // Cline has joined each run of tool results into one message.
  const places = new Map<string, number>();
  let last = -1;
  for (const [index, original] of originals.entries()) {
    if (original.role !== "tool" || originals[index - 1]?.role !== "tool") last++;
    places.set(identify(original), last);
  }
  // Where another plugin has added or removed messages, only the end is sure not to part a call from its result.
  if (last !== messages.length - 1) return [...messages, ...pins.map(({ text }) => makeMessage(text))];
  return messages.flatMap((message, index) => {
    const following = pins.filter(({ after }) => places.get(after) === index);
    return [message, ...following.map(({ text }) => makeMessage(text))];
  });
}
