import { existsSync } from "node:fs";
import type { Block } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { findSpec, linkedIds, type Spec } from "../specs/spec-index.ts";
import { specLine } from "../wording.ts";
import { loadEventIndex } from "./governed.ts";
import { getConversationMemory } from "./memory.ts";

const MAX_POINTERS = 20;

export const promptPointerId = ({ id }: Spec): string => `spec/${id}`;

/** One standing line for each spec that a prompt of this conversation has named. */
export async function promptPointers(context: HookContext): Promise<Block[]> {
  const { event, root, state } = context;
  const memory = getConversationMemory(context);
  let pointers = memory.pointers ?? [];
  const named = event.typed !== false && event.prompt?.includes("[[") ? linkedIds(event.prompt).slice(0, 100) : [];
  // A spec that has gone is looked for again between turns, and not on every tool call.
  const isStale = ({ path }: Spec): boolean => (path === "" ? !event.action : !existsSync(`${root}/${path}`));

  if (named.length > 0 || pointers.some(isStale)) {
    const index = await loadEventIndex(context);
    const kept = pointers.map(
      (spec) => (isStale(spec) && (findSpec(index, spec.id) ?? { id: spec.id, path: "" })) || spec,
    );
    const all = [...kept, ...named.flatMap((id) => findSpec(index, id) ?? [])];
    pointers = [...new Map(all.map((spec) => [spec.id, spec])).values()].slice(-MAX_POINTERS);
    state.conversation.set({ ...memory, pointers });
  }
  return pointers
    .filter(({ path }) => path !== "")
    .map((spec) => ({ id: promptPointerId(spec), name: "Spec", content: specLine(root, spec), priority: "pinned" }));
}
