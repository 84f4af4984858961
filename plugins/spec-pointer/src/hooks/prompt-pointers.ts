import { existsSync } from "node:fs";
import type { Block, Event } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { findSpec, linkedIds, type Spec } from "../specs/spec-index.ts";
import { describeSection, specLine } from "../wording.ts";
import { loadEventIndex } from "./governed.ts";
import { promptPointerId } from "./in-view.ts";
import { getConversationMemory } from "./memory.ts";

const MAX_POINTERS = 20;
const MAX_SECTIONS = 3;

function findNamedIds({ typed, prompt }: Event): string[] {
  return typed !== false && prompt?.includes("[[") ? linkedIds(prompt).slice(0, 100) : [];
}

/** One standing line for each spec that a prompt of this conversation has named. */
export async function promptPointers(context: HookContext): Promise<Block[]> {
  const { event, root, state } = context;
  const memory = getConversationMemory(context);
  let pointers = memory.pointers ?? [];
  const named = findNamedIds(event);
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

/** Where to look in each long spec that this prompt names. It is said once, since line numbers go stale. */
export async function promptSections(context: HookContext): Promise<Block[]> {
  const { event, root } = context;
  const named = findNamedIds(event);
  if (named.length === 0) return [];
  const index = await loadEventIndex(context);
  const { findPromptSection } = await import("../sections/find-section.ts");
  const specs = new Map(named.flatMap((id) => findSpec(index, id) ?? []).map((spec) => [spec.id, spec]));
  return [...specs.values()].slice(0, MAX_SECTIONS).flatMap((spec): Block[] => {
    const section = findPromptSection(root, spec, event.prompt ?? "");
    if (!section) return [];
    const id = `section/${spec.id}/${section.line}`;
    return [{ id, name: "Requirement", content: describeSection(spec, section), lifetime: "once" }];
  });
}
