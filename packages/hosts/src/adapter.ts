import type { Play } from "@cuecard/core/internal";

/** A hook's payload, understood. */
export interface HookCall {
  conversation: string;
  /** The kind of work that the event takes. */
  kind: string;
  /** Gives the JSON to print, if any. */
  play: Play<never, object | undefined>;
}

/** For a host that runs a command for each event. */
export interface HookAdapter {
  /** The directory where the host was started. Undefined where only the hook's own directory tells. */
  startedIn(payload: Record<string, unknown>): string | undefined;
  /** Undefined for an event that cuecard does not know. */
  understand(payload: Record<string, unknown>): HookCall | undefined;
  /** The answer to an event that cannot be handled: it refuses a tool call, and otherwise tells the user. */
  refuse(eventName: string | undefined, reason: string): object;
}

/** A plugin's command, as a host's own tool. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, object>; required: string[] };
  /** Never throws. */
  call(input: unknown): Promise<{ text: string; isError: boolean }>;
}

/** cuecard, as an adapter inside a host's process sees it. Nothing here throws. */
export interface Runtime {
  /** Undefined where cuecard is off, or has failed. */
  exchange<Memory, Result>(
    conversation: string,
    play: Play<Memory, Result>,
    isStart?: boolean,
  ): Promise<Result | undefined>;
  tools(): Promise<Tool[]>;
  /** Logs an error of cuecard's own. */
  fault(error: unknown): void;
}
