import type { Records } from "@cuecard/core";
import { type Handoff, parseHandoff } from "../recap/handoff-frame.ts";
import { quote } from "../recap/quote.ts";
import { readTurns } from "../record/store.ts";
import type { Turn } from "../record/turn.ts";

/** The turns that a handoff was made from, without what held only for the old context. */
export function readCarriedTurns(records: Records, { conversation, turn }: Handoff): Turn[] {
  const turns = readTurns(records, conversation).filter(({ number }) => number <= turn);
  return turns.map(({ promptHash: _hash, compaction: _compaction, ...carried }) => carried);
}

/** The numbers of the carried turns whose words the context still holds, inside a kept handoff prompt. */
export function findQuotedTurns(turns: Turn[], keptPrompts: string[]): number[] {
  const bodies = keptPrompts.flatMap((prompt) => parseHandoff(prompt)?.body ?? []);
  const isQuoted = ({ prompt, promptHash }: Turn): boolean =>
    prompt !== undefined && !promptHash && bodies.some((body) => body.includes(`\n- ${quote(prompt)}\n`));
  return turns.filter(isQuoted).map(({ number }) => number);
}
