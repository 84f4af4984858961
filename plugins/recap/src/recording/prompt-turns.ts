import type { FullContext } from "@cuecard/core";
import { parseHandoff } from "../recap/handoff-frame.ts";
import type { Turn } from "../record/turn.ts";
import { keepEnds } from "../text/clean-text.ts";
import { sanitise } from "../text/sanitise.ts";
import { readCarriedTurns } from "./carry-over.ts";
import { hashPrompt } from "./rewind.ts";

/** In characters: how much of a prompt is looked at, and how much of that is stored. */
const READ_LIMIT = 200_000;
const STORE_LIMIT = 32_000;

/** The turns that a prompt adds: one for typed words, none for a machine's, and the old record for a handoff. */
export async function makePromptTurns({ event, state }: FullContext<unknown>): Promise<Omit<Turn, "number">[]> {
  const text = keepEnds(event.prompt ?? "", READ_LIMIT);
  if (event.typed === false || text.trim() === "") return [];
  const promptHash = hashPrompt(event.prompt ?? "");
  const handoff = parseHandoff(text);
  if (!handoff) return [{ promptHash, prompt: await prepare(text) }];

  const typed = handoff.typed ? { prompt: await prepare(handoff.typed) } : {};
  if (handoff.conversation === event.conversation) return [{ promptHash, ...typed }];
  const carried = readCarriedTurns(state.records, handoff);
  if (carried.length === 0) return [{ promptHash, handedOver: await prepare(handoff.body), ...typed }];
  return [{ promptHash }, ...carried, typed];
}

async function prepare(prompt: string): Promise<string> {
  const text = sanitise(prompt, READ_LIMIT);
  if (text.length <= STORE_LIMIT) return text;
  const { condense } = await import("../selection/condense.ts");
  return condense(text, STORE_LIMIT);
}
