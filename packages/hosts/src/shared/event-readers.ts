import { MAIN_AGENT } from "@cuecard/core";
import type { Stage, Step } from "@cuecard/core/internal";
import type { HookAdapter } from "../adapter.ts";
import { type Fields, textOf } from "./fields.ts";

/** Makes an event of one kind of payload. */
export type Reader<Memory> = (payload: Fields, memory: Partial<Memory>) => NonNullable<Step["event"]>;

/** A payload, with what has been read of it. */
export interface Reading {
  name: string;
  payload: Fields;
  agent: string;
  event: NonNullable<Step["event"]>;
}

/** Understands the events that have a reader, in the payloads that Claude Code and Codex share. */
export function understandWith<Memory>(
  readers: Record<string, Reader<Memory>>,
  play: (reading: Reading, stage: Stage<Memory>) => Promise<object | undefined>,
): HookAdapter["understand"] {
  return (payload) => {
    const name = textOf(payload.hook_event_name) ?? "";
    const conversation = textOf(payload.session_id);
    const read = Object.hasOwn(readers, name) ? readers[name] : undefined;
    if (!conversation || !read) return undefined;
    const agent = textOf(payload.agent_id) || MAIN_AGENT;
    return {
      conversation,
      kind: name,
      play: (stage: Stage<Memory>) =>
        play({ name, payload, agent, event: read(payload, stage.memoryOf(agent)) }, stage),
    };
  };
}
