import type { EventInput, Reply } from "../contracts/reply.ts";
import type { Sight } from "./ledger.ts";

/** One thing that an adapter tells the engine. With no `event`, it is a request about to go to the model. */
export interface Step {
  event?: Omit<EventInput, "conversation" | "agent">;
  agent?: string;
  sight?: Sight;
  /** Set when a later step will bring a sight, which may be too early to show this one's delivery. */
  watched?: boolean;
  /** False where the host would lose the text; blocks then wait for a later step. */
  deliver?: boolean;
  /** False where nobody is there to answer a question. */
  canAsk?: boolean;
}

/** A conversation, within one transaction. */
export interface Stage<Memory> {
  /** The adapter's own JSON for an agent, by default the main one. It is changed in place. */
  memoryOf(agent?: string): Partial<Memory>;
  take(step: Step): Promise<Reply>;
}

/** An adapter's work on one host event. It is played again if it loses a race with another process. */
export type Play<Memory, Result> = (stage: Stage<Memory>) => Promise<Result>;
