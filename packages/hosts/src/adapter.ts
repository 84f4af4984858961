import type { Environment, Handler, Verdict } from "@cuecard/core";
import type { HookRequest } from "./definition.ts";

/** A hook's payload, understood. */
export interface HookCall {
  conversation: string;
  /** Set when a conversation starts, which is when plugins that failed to load are tried again. */
  isStart?: boolean;
  /** Tells the engine what happened, and gives the JSON to print, if any. A list is printed one item a line. */
  handler: Handler<never, object | undefined>;
}

/** The directories that tell which project an event belongs to. The default for each is the hook's own directory. */
export interface HookDirectories {
  /** Where the host was started. */
  started?: string | undefined;
  /** Where the agent is now. */
  current?: string | undefined;
}

/** For a host that runs a command for each event. */
export interface HookAdapter {
  kind: "hook";
  findDirectories(request: HookRequest): HookDirectories;
  /** Undefined for an event that cuecard does not know. */
  parse(request: HookRequest): HookCall | undefined;
  /**
   * The answer to an event that cuecard could not handle. It stops a tool call, and tells the user of any event.
   * The payload may hold only its short top-level strings.
   */
  refuse(request: HookRequest, verdict: Pick<Verdict, "decision" | "reason">): object;
}

/** A plugin's command, as a host's own tool. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: "object"; properties: Record<string, object>; required: string[] };
  /** MCP's hints, for a tool of which they are known. */
  annotations?: { destructiveHint: boolean; openWorldHint: boolean };
  /** Never throws. */
  call(input: unknown): Promise<{ text: string; isError: boolean }>;
}

/** cuecard, as an adapter inside a host's process sees it. Nothing here throws. */
export interface Connection {
  env: Environment;
  /** Runs a handler in one transaction. Undefined where cuecard is off, or has failed. */
  run<Memory, Result>(
    conversation: string,
    handler: Handler<Memory, Result>,
    isStart?: boolean,
  ): Promise<Result | undefined>;
  tools(): Promise<Tool[]>;
  /** Logs an error of cuecard's own. */
  logError(error: unknown): void;
  /** Only on a connection made by the global entry: whether the project's own entry is loaded too, and answers. */
  isSuperseded?(): boolean;
}

/** For a host that loads cuecard into its own process. */
export interface InProcessAdapter {
  kind: "in-process";
  /** `api` is what the host hands its plugins. The result is given back to the host. */
  attach(connection: Connection, api: never): Promise<unknown>;
}

/** Turns a host's events into cuecard's, and cuecard's replies into the host's. */
export type Adapter = HookAdapter | InProcessAdapter;
