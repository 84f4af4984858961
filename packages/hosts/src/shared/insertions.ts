import { type ContextScan, type Conversation, findMarkers, type Reply } from "@cuecard/core";
import type { HostEvent } from "./event-readers.ts";
import { LatestPrompts } from "./latest-prompts.ts";

/** A delivery, and the message that it follows in every request. */
export interface Insertion {
  after: string;
  text: string;
}

export interface InsertionMemory {
  pins: Insertion[];
  /** The ids of the first message of the context as it was last seen, and of one near its end. */
  span: [string, string] | undefined;
  /** The ids of the latest summaries, since a rewind can bring an earlier one back. */
  summaries: string[];
  /** Set from a compaction until the next request, which no prompt cache holds yet. */
  isCompacted: true | undefined;
}

/** A message in the context of a host that shows them. */
export interface ContextMessage {
  id: string;
  /** For a message of the user's: its text, as the `prompt` event gave it. */
  prompt?: string;
  /** Set on the message that a compaction puts first. */
  isSummary?: boolean;
}

const MOST_SUMMARIES = 20;

/**
 * Handles a request in a host that shows its outgoing messages. Deliveries are not stored in the host's history:
 * each is put back after the same message in every request, so the prompt cache holds, and is held for exactly as
 * long as that message is sent. No text of a summary, a prompt or a file can pass for one.
 */
export async function handleRequest(
  conversation: Conversation<InsertionMemory>,
  messages: ContextMessage[],
  agent: string,
): Promise<{ pins: Insertion[]; replies: Reply[] }> {
  const [first, last] = [messages[0], messages.at(-1)];
  if (!first || !last) return { pins: [], replies: [] };
  const replies = await reportLoss(conversation, messages, agent);
  const memory = conversation.getMemory(agent);
  let pins = keepPins(memory.pins, messages);

  const reply = await conversation.send({ agent, scan: scanInsertions(pins) });
  if (reply.context) {
    // The turns that a compaction has kept may hold an earlier version, which can be taken out now at no cost.
    if (memory.isCompacted) pins = removeReplacedBlocks(pins, reply.context);
    pins.push({ after: last.id, text: reply.context.trimStart() });
    // Confirmed now, or a compaction before the next request would make a `once` block look as if it never arrived.
    await conversation.send({ agent, scan: scanInsertions(pins), deliver: false });
  }
  Object.assign(memory, { pins, span: [first.id, last.id], isCompacted: undefined });
  return { pins, replies: [...replies, reply] };
}

/**
 * Tells the engine if the context has been compacted or rewound since it was last seen. Every request does so.
 * An adapter also calls this as soon as it can, so that plugins hear of a loss before the prompt that follows it.
 */
export async function reportLoss(
  conversation: Conversation<InsertionMemory>,
  messages: ContextMessage[],
  agent: string,
): Promise<Reply[]> {
  const cause = findCause(conversation.getMemory(agent), messages);
  return cause ? [await sendContext(conversation, messages, agent, { kind: "compacted", cause })] : [];
}

/** Tells the engine that a conversation which it has not seen yet began as a copy of another. */
export async function reportFork(
  conversation: Conversation<InsertionMemory>,
  messages: ContextMessage[],
  agent: string,
  fork: NonNullable<HostEvent["fork"]>,
): Promise<Reply[]> {
  if (conversation.getMemory(agent).pins !== undefined || messages.length === 0) return [];
  // A copy of the history has none of the parent's deliveries, and may end earlier: that is a rewind to plugins.
  return [await sendContext(conversation, messages, agent, { kind: "compacted", cause: "rewind", fork })];
}

/** A compaction replaces the start of the history, and a rewind cuts off its end. */
function findCause({ span, summaries = [] }: Partial<InsertionMemory>, messages: ContextMessage[]): HostEvent["cause"] {
  if (!span) return undefined;
  const [first] = messages;
  const hasEnd = messages.some(({ id }) => id === span[1]);
  if (first?.id === span[0]) return hasEnd ? undefined : "rewind";
  const isNewSummary = first?.isSummary && !summaries.includes(first.id);
  return isNewSummary || hasEnd ? "compaction" : "rewind";
}

function sendContext(
  conversation: Conversation<InsertionMemory>,
  messages: ContextMessage[],
  agent: string,
  event: HostEvent,
): Promise<Reply> {
  const memory = conversation.getMemory(agent);
  const [first] = messages;
  // A host may leave a failed answer out of its next request, but never a prompt.
  const lastPrompt = messages.findLast(({ prompt }) => prompt !== undefined);
  memory.span = first && [first.id, (lastPrompt ?? first).id];
  memory.pins = keepPins(memory.pins, messages);
  if (event.cause === "compaction") memory.isCompacted = true;
  if (first?.isSummary) memory.summaries = [...(memory.summaries ?? []), first.id].slice(-MOST_SUMMARIES);

  const prompts = new LatestPrompts();
  for (const { prompt } of messages.toReversed()) prompts.addOlder(prompt);
  const scan = scanInsertions(memory.pins);
  return conversation.send({ agent, scan, event: { ...event, keptPrompts: prompts.list() } });
}

function keepPins(pins: Insertion[] = [], messages: ContextMessage[]): Insertion[] {
  const ids = new Set(messages.map(({ id }) => id));
  return pins.filter(({ after }) => ids.has(after));
}

function removeReplacedBlocks(pins: Insertion[], delivery: string): Insertion[] {
  const replaced = new Set(findMarkers(delivery).map(({ key }) => key));
  return pins.flatMap(({ after, text }) => {
    let left = "";
    let start = 0;
    for (const { key, length = 0 } of findMarkers(text)) {
      if (!replaced.has(key)) left += text.slice(start, start + length);
      start += length;
    }
    left = (left + text.slice(start)).trimStart();
    return left ? [{ after, text: left }] : [];
  });
}

function scanInsertions(pins: Insertion[]): ContextScan {
  return { markers: pins.flatMap(({ text }) => findMarkers(text)), settled: true };
}

/** The messages with each pin in its place. */
export function withInsertions<Message>(
  messages: Message[],
  identify: (message: Message) => string | undefined,
  pins: Insertion[],
  makeMessage: (text: string, previous: Message) => Message,
): Message[] {
  const waiting = new Map<string | undefined, string[]>();
  for (const { after, text } of pins) waiting.set(after, [...(waiting.get(after) ?? []), text]);
  return messages.flatMap((message) => {
    const id = identify(message);
    const texts = waiting.get(id) ?? [];
    waiting.delete(id);
    return [message, ...texts.map((text) => makeMessage(text, message))];
  });
}
