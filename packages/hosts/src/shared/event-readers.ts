import { type Conversation, type EngineInput, MAIN_AGENT, type MaybePromise } from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import type { HookRequest } from "../definition.ts";
import { asFields, asText, defined, type Fields } from "./fields.ts";

export type HostEvent = NonNullable<EngineInput["event"]>;

/** Makes an event of one kind of payload. */
export type EventReader<Memory> = (
  payload: Fields,
  memory: Partial<Memory>,
  request: HookRequest,
) => MaybePromise<HostEvent>;

/** A request, with what has been read of it. */
export interface ParsedRequest {
  request: HookRequest;
  /** The host's name for the event. */
  name: string;
  payload: Fields;
  agent: string;
  event: HostEvent;
}

/** The Stop payload that Claude Code and Codex share. */
export function parseStop(payload: Fields): HostEvent {
  const lastMessage = asText(payload.last_assistant_message) || undefined;
  return { kind: "stop", repeated: payload.stop_hook_active === true, ...defined({ lastMessage }) };
}

/** Parses the events that have a reader, in the payloads that Claude Code and Codex share. */
export function parseWith<Memory>(
  readers: Record<string, EventReader<Memory>>,
  handle: (parsed: ParsedRequest, conversation: Conversation<Memory>) => Promise<object | undefined>,
): HookAdapter["parse"] {
  return (request) => {
    const payload = asFields(request.payload);
    const name = asText(payload.hook_event_name) ?? "";
    const id = asText(payload.session_id);
    const read = Object.hasOwn(readers, name) ? readers[name] : undefined;
    if (!id || !read) return undefined;
    const agent = asText(payload.agent_id) || MAIN_AGENT;
    const handler = async (conversation: Conversation<Memory>): Promise<object | undefined> => {
      const event = await read(payload, conversation.getMemory(agent), request);
      return handle({ request, name, payload, agent, event }, conversation);
    };
    return { conversation: id, isStart: name === "SessionStart", handler };
  };
}
