import type { Slot } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { isTextOf } from "../specs/places.ts";
import type { Spec } from "../specs/spec-index.ts";

/** What a conversation's agents share. */
export interface ConversationMemory {
  /** The specs that prompts named. A path is empty while its spec is gone. */
  pointers?: Spec[];
  /** The agent and path of each read or update of a spec's text. */
  opened?: [agent: string, path: string][];
  /** The agent and path of each edit that has had its note. */
  noted?: [agent: string, path: string][];
  /** The files changed. */
  changed?: string[];
  /** The specs that a read has been refused for. */
  refused?: string[];
  /** The specs that the stop gate has objected about. */
  objected?: string[];
  feature?: FeatureMemory | undefined;
}

/** Spec Kit's active feature. Each feature is given by its folder. */
export interface FeatureMemory {
  /** The one that the conversation last named or wrote to. */
  named: string | undefined;
  /** The one that the branch or Spec Kit's own settings chose at the time. */
  selected: string | undefined;
  /** The block's content. */
  text: string | undefined;
}

/** What one agent's context holds apart from blocks. It is lost in a compaction. */
export interface ContextMemory {
  /** The paths of the specs that it has opened, or that a refusal or a note named. */
  known?: string[];
  /** The ids of the blocks whose text came in a prompt. */
  inPrompt?: string[];
}

type Lists = Omit<ConversationMemory, "feature"> & ContextMemory;

// State is read on every event, so no list may grow without end.
const MAX_ITEMS = 2000;

export const getConversationMemory = (context: HookContext): ConversationMemory =>
  context.state.conversation.get() ?? {};
export const getContextMemory = (context: HookContext): ContextMemory => context.state.context.get() ?? {};

/** Adds the items that one of a slot's lists lacks. */
export function remember<Key extends keyof Lists>(slot: Slot, key: Key, items: NonNullable<Lists[Key]>): void {
  if (items.length === 0) return;
  const memory = slot.get<Record<string, unknown[]>>() ?? {};
  const list = memory[key] ?? [];
  const present = new Set(list.map(String));
  const added = items.filter((item) => !present.has(String(item)));
  slot.set({ ...memory, [key]: [...list, ...added].slice(-MAX_ITEMS) });
}

/** Whether one of `paths` is the text of one of `specs`. */
export function includesAny(paths: string[], specs: Spec[]): boolean {
  return specs.some((spec) => paths.some((path) => isTextOf(spec.path, path)));
}

/** The paths that a list of agent and path holds for one agent. */
export function selectPaths(agent: string, entries: [agent: string, path: string][] = []): string[] {
  return entries.filter(([owner]) => owner === agent).map(([, path]) => path);
}
