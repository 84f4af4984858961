import { randomUUID } from "node:crypto";
import { asFields, asList, type Fields, joinText } from "../shared/fields.ts";
import { type Insertion, withInsertions } from "../shared/insertions.ts";
import { describeAgent, identify, makeMessage } from "./messages.ts";
import { reportRequest } from "./requests.ts";
import type { Session } from "./session.ts";
import { BUILDER_WAIT_MS, HOOK_WAIT_MS, LATE, waitAtMost } from "./time-limits.ts";

/**
 * Adds blocks to requests. Only the hook sees the messages' ids, but only the message builder, which Cline runs after it,
 * may take long. So a delivery that is late for the hook leaves a placeholder, which the builder fills.
 */
export class Deliveries {
  readonly #session: Session;
  /** What each agent's latest request was given. An agent that is not here has not made one. */
  readonly #pins = new Map<string, Insertion[]>();
  /** The text that is to replace each placeholder. */
  readonly #late = new Map<string, Promise<string>>();

  constructor(session: Session) {
    this.#session = session;
  }

  get hasSeenRequest(): boolean {
    return this.#pins.size > 0;
  }

  /** The messages of a request, with the agent's deliveries among them. */
  async insert(payload: Fields): Promise<Fields[]> {
    const { agent } = describeAgent(payload.snapshot);
    const messages = asList(asFields(payload.request).messages);
    const isStart = !this.#pins.has(agent);
    const earlier = this.#pins.get(agent) ?? [];
    this.#pins.set(agent, earlier);
    const work = this.#session.enqueue(agent, async () => {
      const pins = await reportRequest(this.#session, payload, isStart);
      this.#pins.set(agent, pins);
      return pins;
    });

    const pins = await waitAtMost(HOOK_WAIT_MS, work);
    if (pins !== LATE) return withInsertions(messages, identify, pins ?? earlier, makeMessage);
    const placeholder = { after: identify(messages.at(-1) ?? {}), text: `(no new context ${randomUUID()})` };
    this.#late.set(placeholder.text, joinAdded(earlier, work));
    return withInsertions(messages, identify, [...earlier, placeholder], makeMessage);
  }

  /** The messages with each placeholder filled, or taken out where there is nothing to deliver. */
  async fill(messages: Fields[]): Promise<Fields[]> {
    if (this.#late.size === 0) return messages;
    const filled = messages.map(async (message) => {
      const placeholder = joinText(message.content);
      const delivery = this.#late.get(placeholder);
      if (!delivery) return [message];
      this.#late.delete(placeholder);
      const text = await waitAtMost(BUILDER_WAIT_MS, delivery);
      return text === LATE || text === "" ? [] : [{ ...message, content: [{ type: "text", text }] }];
    });
    return (await Promise.all(filled)).flat();
  }
}

async function joinAdded(earlier: Insertion[], work: Promise<Insertion[] | undefined>): Promise<string> {
  const isAdded = (pin: Insertion): boolean =>
    !earlier.some(({ after, text }) => after === pin.after && text === pin.text);
  const added = (await work)?.filter(isAdded) ?? [];
  return added.map(({ text }) => text).join("\n");
}
