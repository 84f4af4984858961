import type { HostTodo } from "@cuecard/core";
import type { Outcome } from "../checks/check.ts";
import { findOpenFailures } from "../checks/open-failures.ts";
import { type ChangedFile, type Compaction, mergeFiles, type Note, type Turn } from "../record/turn.ts";
import type { Statement } from "../selection/select-excerpts.ts";

/** Where a conversation stands. Every list is oldest first. */
export interface Recap {
  /** What the user said. */
  statements: Statement[];
  /** The text of handoffs from conversations that are not recorded here. */
  handedOver: string[];
  notes: Note[];
  failures: Outcome[];
  files: ChangedFile[];
  branch: string | undefined;
  plan: string | undefined;
  lastMessage: string | undefined;
  todos: HostTodo[];
}

/** Sums up a conversation's turns. With `compaction`, the prompts that the context still holds are left out. */
export function summarise(turns: Turn[], userNotes: Note[], compaction?: Compaction): Recap {
  const findLatest = <Key extends keyof Turn>(key: Key): Turn[Key] | undefined =>
    turns.findLast((turn) => turn[key] !== undefined)?.[key];
  const keptPrompts = new Set(compaction?.keptPrompts);
  const quotedTurns = new Set(compaction?.quotedTurns);
  const isHeld = ({ promptHash = "", number }: Turn): boolean => keptPrompts.has(promptHash) || quotedTurns.has(number);
  const statements = turns.flatMap((turn): Statement[] => [
    ...(turn.prompt && !isHeld(turn) ? [{ text: turn.prompt }] : []),
    ...(turn.answers ?? []).map(({ question, answer }) => ({ text: answer, question })),
  ]);
  const notes = new Map([...userNotes, ...turns.flatMap((turn) => turn.notes ?? [])].map((note) => [note.id, note]));
  return {
    statements: dropRepeats(statements),
    handedOver: turns.flatMap((turn) => (turn.handedOver && !isHeld(turn) ? [turn.handedOver] : [])),
    notes: [...notes.values()].sort((one, other) => one.id - other.id),
    failures: findOpenFailures(turns.flatMap((turn) => turn.outcomes ?? [])),
    files: mergeFiles(turns.flatMap((turn) => turn.files ?? [])),
    branch: findLatest("branch"),
    plan: findLatest("plan"),
    lastMessage: findLatest("lastMessage"),
    todos: findLatest("todos") ?? [],
  };
}

/** What was said twice stands at its later place, since a later word overrides. The first request stays first too. */
function dropRepeats(statements: Statement[]): Statement[] {
  const keys = statements.map(({ question = "", text }) => `${question}\n${text}`);
  const lastPlaces = new Map(keys.map((key, index) => [key, index]));
  const kept = statements.filter((_, index) => index === 0 || lastPlaces.get(keys[index] ?? "") === index);
  const isFirstRepeatedAtOnce = kept[0]?.text === kept[1]?.text && kept[0]?.question === kept[1]?.question;
  return isFirstRepeatedAtOnce ? kept.slice(1) : kept;
}
