import type { EventInput, Reply } from "./reply.ts";

/** The line that ends a delivered block, as found in a context. */
export interface Marker {
  /** The block's source and id. */
  key: string;
  /** Eight hex digits, or `gone` for a block that was withdrawn. */
  hash: string;
  /** The length of the text that the marker ends. */
  length: number;
}

/** What a host's transcript or messages show a context to hold. It corrects the ledger. */
export interface ContextScan {
  markers: Marker[];
  /** Whether every delivery so far has had time to show. */
  settled: boolean;
}

/** One thing that a host's adapter tells the engine. With no `event`, it is a request about to go to the model. */
export interface EngineInput {
  event?: Omit<EventInput, "conversation" | "agent">;
  /** The default is the main agent. */
  agent?: string;
  scan?: ContextScan;
  /** Set when a later input will bring a scan, which may be too early to show this one's delivery. */
  watched?: boolean;
  /** False where the host would lose the text. Blocks then wait for a later input. */
  deliver?: boolean;
  /** False where nobody is there to answer a question. */
  canAsk?: boolean;
}

/** A conversation as an adapter works on it, within one transaction. */
export interface Conversation<Memory> {
  /** The adapter's own JSON for an agent, by default the main one. Change it in place, and it is saved. */
  getMemory(agent?: string): Partial<Memory>;
  send(input: EngineInput): Promise<Reply>;
}

/** An adapter's work on one event of its host. It runs again if it loses a race with another event. */
export type Handler<Memory, Result> = (conversation: Conversation<Memory>) => Promise<Result>;
