import type { IncomingMessage } from "node:http";
import type { ModelRequest, NativeCall } from "../calls.ts";

export interface Answer {
  calls: (NativeCall & { id: string })[];
  /** Said when there are no calls. */
  text: string;
  /** The size of the prompt, as the model reports it. */
  tokens: number;
  /** Whether that size is meant to bring on a compaction. */
  overflow: boolean;
}

/** Server-sent events, or one JSON document. */
export type Reply = { events: (object | string)[] } | { json: object };

export interface Exchange {
  /** Left out for a request that is no part of the conversation, such as one for a title. */
  request?: ModelRequest;
  reply(answer: Answer): Reply;
}

/** One model API. It gives undefined for a path that it does not serve. */
export type Wire = (body: unknown, http: IncomingMessage) => Exchange | undefined;

/** Every string inside `value`, unescaped, one to a line. */
export function stringsIn(value: unknown): string {
  if (typeof value === "string") return value;
  return Object.values(value ?? {})
    .map(stringsIn)
    .filter(Boolean)
    .join("\n");
}

export function pathOf(http: IncomingMessage): string {
  return http.url?.split("?")[0] ?? "";
}
