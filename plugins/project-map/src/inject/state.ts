import type { FullContext, Slot } from "@cuecard/core";
import type { ProjectMapOptions } from "../options.ts";

export type MapContext = FullContext<ProjectMapOptions>;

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
  /** The pairs that were offered only in part. */
  cut?: string[];
  /** The hashes of the paths that the agent has read or changed, or has been pointed to. */
  known?: string[];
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

/** Whether the context holds a pair, and not just a part of it. */
export function holdsWhole(context: MapContext, id: string): boolean {
  return context.holds(id) && !context.state.context.get<ContextState>()?.cut?.includes(id);
}

/** Records the revisions of the pairs that are on their way, and which of them are cut. */
export function noteOffered({ state }: MapContext, pairs: { id: string; revision: string; isCut?: boolean }[]): void {
  if (pairs.length === 0) return;
  const earlier = state.context.get<ContextState>() ?? {};
  const offered = { ...earlier.offered };
  const cut = new Set(earlier.cut);
  for (const { id, revision, isCut } of pairs) {
    offered[id] = revision;
    if (isCut) cut.add(id);
    else cut.delete(id);
  }
  amend<ContextState>(state.context, { offered, cut: [...cut] });
}
