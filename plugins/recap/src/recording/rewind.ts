import { hashText } from "@cuecard/core";
import type { Turn } from "../record/turn.ts";
import { keepEnds } from "../text/clean-text.ts";

/** Identifies a prompt, also when a host's transcript gives it with other white space than its hook did. */
export function hashPrompt(prompt: string): string {
  return hashText(keepEnds(prompt.trim(), 40_000).replace(/\s+/g, ""));
}

/** The turns that are left when the conversation stands at the last of `keptPrompts`. */
export function rewindTurns(turns: Turn[], keptPrompts: string[]): Turn[] {
  const recorded = new Set(turns.map(({ promptHash }) => promptHash));
  const kept = keptPrompts.map(hashPrompt).filter((hash) => recorded.has(hash));
  const position = findPosition(turns, kept, recorded);
  const end = turns.findIndex(({ promptHash }, index) => index > position && promptHash !== undefined);
  return end < 0 ? turns : turns.slice(0, end);
}

/**
 * The turns that are left after a rewind. A host may tell of one only after the prompt that has followed it. The last
 * of `keptPrompts` is then the latest turn, and what was rewound lies before it.
 */
export function dropRewoundTurns(turns: Turn[], keptPrompts: string[]): Turn[] {
  const left = rewindTurns(turns, keptPrompts);
  const latest = turns.findLastIndex(({ promptHash, compaction }) => promptHash ?? compaction);
  const isLate = left.length === turns.length && turns[latest]?.promptHash === hashPrompt(keptPrompts.at(-1) ?? "");
  if (!isLate) return left;
  return [...rewindTurns(turns.slice(0, latest), keptPrompts.slice(0, -1)), ...turns.slice(latest)];
}

/**
 * The index of the turn where the conversation stands. Prompts such as "yes" repeat, so the whole list is matched in
 * order: after the last compaction if it fits there, or else after an earlier one.
 */
function findPosition(turns: Turn[], kept: string[], recorded: Set<string | undefined>): number {
  const compactions = turns.flatMap(({ compaction }, index) => (compaction ? [index] : []));
  for (const start of [...compactions.reverse(), -1]) {
    const survivors = turns[start]?.compaction?.keptPrompts.filter((hash) => recorded.has(hash)) ?? [];
    const hasSurvivors = survivors.every((hash, index) => kept[index] === hash);
    if (!hasSurvivors && kept.length === 0) {
      // The rewind has taken back even the first prompt that this compaction kept.
      return turns.slice(0, start).findLastIndex(({ promptHash }) => promptHash === survivors[0]) - 1;
    }
    const position = matchInOrder(turns, hasSurvivors ? kept.slice(survivors.length) : kept, start);
    if (position !== undefined) return position;
  }
  return turns.findIndex(({ promptHash }) => promptHash === kept.at(-1));
}

function matchInOrder(turns: Turn[], hashes: string[], start: number): number | undefined {
  let position = start;
  for (const hash of hashes) {
    do position++;
    while (position < turns.length && turns[position]?.promptHash !== hash);
    if (position >= turns.length) return undefined;
  }
  return position;
}
