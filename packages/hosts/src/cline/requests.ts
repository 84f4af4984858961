import { type Conversation, MAIN_AGENT } from "@cuecard/core";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asList, type Fields, joinText } from "../shared/fields.ts";
import {
  type ContextMessage,
  handleRequest,
  type Insertion,
  type InsertionMemory,
  reportFork,
  reportLoss,
} from "../shared/insertions.ts";
import { findFork } from "./fork.ts";
import { describeAgent, describeMessages, identify, parsePrompts } from "./messages.ts";
import type { Session } from "./session.ts";

interface Memory extends InsertionMemory {
  /** The id of the latest prompt that the engine was told of. */
  lastPrompt: string;
}

/**
 * Tells the engine all that a request to the model shows: a fork, a compaction, a start and new prompts. No hook tells
 * of the first two, nor of a prompt that is entered while the agent works. Gives the deliveries for the request.
 */
export async function reportRequest(
  session: Session,
  { snapshot, request }: Fields,
  isStart: boolean,
): Promise<Insertion[]> {
  const { agent, ...facts } = describeAgent(snapshot);
  // The snapshot has the whole history, and the request has what a compaction has left of it.
  const history = asList(asFields(snapshot).messages);
  const context = describeMessages(asList(asFields(request).messages));
  const answeredCount = history.findLastIndex(({ role }) => role === "assistant") + 1;
  const unanswered = history.slice(answeredCount);
  const lastAnswer = history[answeredCount - 1];
  const mayBeFork = isStart && agent === MAIN_AGENT && lastAnswer;
  const fork = mayBeFork ? findFork(session.id, lastAnswer, session.connection.env) : undefined;

  const handler = async (conversation: Conversation<Memory>): Promise<{ pins: Insertion[]; prompts: HostEvent[] }> => {
    const memory = conversation.getMemory(agent);
    const unreported = unanswered.slice(unanswered.findIndex(({ id }) => id === memory.lastPrompt) + 1);
    const added = unreported.filter((message) => isPrompt(message, agent));
    const addedIds = added.map(identify);
    const isOld = ({ id }: ContextMessage): boolean => !addedIds.includes(id);
    // A fork is told with the whole history, since its parent may have been compacted after its last request.
    if (fork) await reportFork(conversation, describeMessages(history).filter(isOld), agent, fork);
    await reportLoss(conversation, context.filter(isOld), agent);

    const starts: HostEvent[] = isStart ? [{ kind: "start", source: lastAnswer ? "resume" : "new" }] : [];
    const prompts = added.map((message) => toPromptEvent(message, agent, session.objection));
    for (const event of [...starts, ...prompts]) {
      await conversation.send({ agent, event: { cwd: session.cwd, ...facts, ...event } });
    }
    Object.assign(memory, { lastPrompt: addedIds.at(-1) ?? memory.lastPrompt });
    return { pins: (await handleRequest(conversation, context, agent)).pins, prompts };
  };

  const { pins = [], prompts = [] } = (await session.run(handler, isStart)) ?? {};
  if (agent === MAIN_AGENT && prompts.length > 0) session.isSentBack = prompts.every(({ typed }) => !typed);
  return pins;
}

function isPrompt(message: Fields, agent: string): boolean {
  if (agent === MAIN_AGENT) return parsePrompts(message).length > 0;
  // Cline's reminders and hooks' context are user messages too, and have metadata.
  return message.role === "user" && message.metadata === undefined;
}

function toPromptEvent(message: Fields, agent: string, objection: string | undefined): HostEvent {
  const [prompt] = parsePrompts(message);
  if (!prompt || agent !== MAIN_AGENT) return { kind: "prompt", prompt: joinText(message.content), typed: false };
  return { kind: "prompt", prompt: prompt.text, typed: prompt.text !== objection };
}
