import { existsSync } from "node:fs";
import { type Block, MAIN_AGENT } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { findFeatureName } from "../specs/places.ts";
import { getConversationMemory } from "./memory.ts";

/** The standing block for Spec Kit's active feature. Most tool calls cannot change it, and get the stored text. */
export async function featureBlock(context: HookContext): Promise<Block[]> {
  const { root, event, state } = context;
  if (event.agent !== MAIN_AGENT) return [];
  let { feature } = getConversationMemory(context);
  if (mayHaveChanged(context) && (feature || existsSync(`${root}/specs`) || existsSync(`${root}/.specify`))) {
    const { refreshFeature } = await import("../spec-kit/active-feature.ts");
    feature = refreshFeature(context, feature);
    state.conversation.set({ ...getConversationMemory(context), feature });
  }
  return feature?.text ? [{ id: "feature", name: "Spec Kit feature", content: feature.text, audience: "main" }] : [];
}

function mayHaveChanged({ event: { kind, action } }: HookContext): boolean {
  if (!action) return true;
  if (kind !== "after-tool") return false;
  // A command may switch the branch, or run one of Spec Kit's scripts.
  if (action.command !== undefined && action.effect !== "none") return true;
  return action.writes.some((path) => findFeatureName(path) !== undefined || path.startsWith(".specify/"));
}
