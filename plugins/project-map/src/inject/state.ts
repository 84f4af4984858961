import type { Context, Slot } from "@cuecard/core";
import type { ProjectMapOptions } from "../options.ts";

export type MapContext = Context<ProjectMapOptions>;

/** What the agent itself changed in a directory. */
export interface OwnEdits {
  names: string[];
  /** The revision before those edits, which stands for as long as `rest` does. */
  revision: string;
  /** A hash of everything else in the directory. */
  rest: string;
}

/** One agent's, until a compaction. Its records are keyed by block id. */
export interface ContextState {
  offered?: Record<string, string>;
  edited?: Record<string, OwnEdits>;
  /** Tells this context from the conversation's others, so that each is refused once. */
  serial?: number;
  hasParsers?: boolean;
}

export interface ConversationState {
  serials?: number;
  isPreloaded?: boolean;
  isBypassed?: boolean;
}

export interface WorktreeState {
  isHinted?: boolean;
  /** The reason given to a `map bypass` that no conversation has taken up yet. */
  bypass?: string | undefined;
}

export function amend<State extends object>(slot: Slot, changes: State): void {
  slot.set({ ...slot.get<State>(), ...changes });
}

export function blockIdOf(directory: string): string {
  return directory === "." ? "root" : `${directory}/`;
}
