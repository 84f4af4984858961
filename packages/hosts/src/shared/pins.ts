import type { Reply } from "@cuecard/core";
import { findMarkers, type Sight, type Stage, type Step } from "@cuecard/core/internal";

/** A delivery, and the message that it follows in every request. */
export interface Pin {
  after: string;
  text: string;
}

export interface PinMemory {
  pins: Pin[];
  /** The ids of the first and last message of the latest request. */
  span: [string, string];
}

/**
 * Handles a request in a host that shows its outgoing messages. Deliveries are not stored in the host's history:
 * each is put back after the same message in every request, so the prompt cache holds, and is held for exactly as
 * long as that message is sent. No text of a summary, a prompt or a file can pass for one.
 */
export async function pinsFor(
  { memoryOf, take }: Stage<PinMemory>,
  ids: string[],
  step: Pick<Step, "agent">,
): Promise<{ pins: Pin[]; replies: Reply[] }> {
  const memory = memoryOf(step.agent);
  const [first, last] = [ids[0], ids.at(-1)];
  if (first === undefined || last === undefined) return { pins: [], replies: [] };
  const position = new Map(ids.map((id, index) => [id, index]));
  const pins = (memory.pins ?? []).filter(({ after }) => position.has(after));
  const sight = sightOf(pins);

  // A compaction replaces the start of the history, and a rewind cuts off its end.
  const hasLost = memory.span !== undefined && (memory.span[0] !== first || !position.has(memory.span[1]));
  const replies = hasLost ? [await take({ ...step, sight, event: { kind: "compacted" } })] : [];
  const reply = await take({ ...step, sight });
  if (reply.context) {
    pins.push({ after: last, text: reply.context.trimStart() });
    // Confirmed now, or a compaction before the next request would make a `once` block look as if it never arrived.
    await take({ ...step, sight: sightOf(pins), deliver: false });
  }
  Object.assign(memory, { pins, span: [first, last] });
  return { pins, replies: [...replies, reply] };
}

function sightOf(pins: Pin[]): Sight {
  return { markers: pins.flatMap(({ text }) => findMarkers(text)), settled: true };
}

/** The messages with each pin in its place. */
export function withPins<Message>(
  messages: Message[],
  idOf: (message: Message) => string | undefined,
  pins: Pin[],
  messageOf: (text: string, previous: Message) => Message,
): Message[] {
  const waiting = new Map<string | undefined, string[]>();
  for (const { after, text } of pins) waiting.set(after, [...(waiting.get(after) ?? []), text]);
  return messages.flatMap((message) => {
    const id = idOf(message);
    const texts = waiting.get(id) ?? [];
    waiting.delete(id);
    return [message, ...texts.map((text) => messageOf(text, message))];
  });
}
