import type { Reply } from "@cuecard/core";
import { type ContextScan, type Conversation, type EngineInput, findMarkers } from "@cuecard/core";

/** A delivery, and the message that it follows in every request. */
export interface Insertion {
  after: string;
  text: string;
}

export interface InsertionMemory {
  pins: Insertion[];
  /** The ids of the first and last message of the latest request. */
  span: [string, string];
}

/**
 * Handles a request in a host that shows its outgoing messages. Deliveries are not stored in the host's history:
 * each is put back after the same message in every request, so the prompt cache holds, and is held for exactly as
 * long as that message is sent. No text of a summary, a prompt or a file can pass for one.
 */
export async function handleRequest(
  { getMemory, send }: Conversation<InsertionMemory>,
  ids: string[],
  input: Pick<EngineInput, "agent">,
): Promise<{ pins: Insertion[]; replies: Reply[] }> {
  const memory = getMemory(input.agent);
  const [first, last] = [ids[0], ids.at(-1)];
  if (first === undefined || last === undefined) return { pins: [], replies: [] };
  const position = new Map(ids.map((id, index) => [id, index]));
  const pins = (memory.pins ?? []).filter(({ after }) => position.has(after));
  const scan = scanInsertions(pins);

  // A compaction replaces the start of the history, and a rewind cuts off its end.
  const hasLost = memory.span !== undefined && (memory.span[0] !== first || !position.has(memory.span[1]));
  const replies = hasLost ? [await send({ ...input, scan, event: { kind: "compacted" } })] : [];
  const reply = await send({ ...input, scan });
  if (reply.context) {
    pins.push({ after: last, text: reply.context.trimStart() });
    // Confirmed now, or a compaction before the next request would make a `once` block look as if it never arrived.
    await send({ ...input, scan: scanInsertions(pins), deliver: false });
  }
  Object.assign(memory, { pins, span: [first, last] });
  return { pins, replies: [...replies, reply] };
}

function scanInsertions(pins: Insertion[]): ContextScan {
  return { markers: pins.flatMap(({ text }) => findMarkers(text)), settled: true };
}

/** The messages with each pin in its place. */
export function withInsertions<Message>(
  messages: Message[],
  idOf: (message: Message) => string | undefined,
  pins: Insertion[],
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
