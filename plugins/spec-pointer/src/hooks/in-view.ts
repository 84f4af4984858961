import type { HookContext } from "../settings.ts";
import type { Spec } from "../specs/spec-index.ts";
import { getContextMemory, includesAny } from "./memory.ts";

export const promptPointerId = ({ id }: Spec): string => `spec/${id}`;
export const readPointerId = ({ id }: Spec): string => `governs/${id}`;

/** Whether the agent's context holds the spec's text or a pointer to it, or this call reads it. */
export function isInView(spec: Spec, context: HookContext): boolean {
  const texts = [...(getContextMemory(context).known ?? []), ...(context.event.action?.reads ?? [])];
  return includesAny(texts, [spec]) || context.holds(readPointerId(spec)) || context.holds(promptPointerId(spec));
}
