import type { Stage, Step } from "@cuecard/core/internal";
import type { HookAdapter } from "../adapter.ts";
import { type Fields, textOf } from "./fields.ts";

/** Makes an event of one kind of payload. */
export type Reader<Memory> = (payload: Fields, memory: Partial<Memory>) => NonNullable<Step["event"]>;

/** Understands the events that have a reader, in the payloads that Claude Code and Codex share. */
export function understandWith<Memory>(
  readers: Record<string, Reader<Memory>>,
  play: (name: string, payload: Fields, read: Reader<Memory>, stage: Stage<Memory>) => Promise<object | undefined>,
): HookAdapter["understand"] {
  return (payload) => {
    const name = textOf(payload.hook_event_name) ?? "";
    const conversation = textOf(payload.session_id);
    const read = Object.hasOwn(readers, name) ? readers[name] : undefined;
    if (!conversation || !read) return undefined;
    return { conversation, kind: name, play: (stage) => play(name, payload, read, stage) };
  };
}
