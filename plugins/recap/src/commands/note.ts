import { DiagnosticError, type FullCommand, MAIN_AGENT, oneLine, type Records, type Slot } from "@cuecard/core";
import type { RecapOptions } from "../options.ts";
import { summarise } from "../recap/summarise.ts";
import { renderNote } from "../recap/wording.ts";
import { type Owner, readHeads, readTurns, updateTurn, writeTurns } from "../record/store.ts";
import type { Note, Turn } from "../record/turn.ts";
import { readUserNotes, writeUserNotes } from "../record/user-notes.ts";
import { sanitise } from "../text/sanitise.ts";
import { findHostTitle, type RecapCommandContext, withRecords } from "./conversations.ts";

const LONGEST_NOTE = 500;
const MOST_NOTES = 100;

const common = { access: "tool", effect: "none", empty: { notes: [] } } as const;

export const noteCommands: FullCommand<RecapOptions>[] = [
  {
    ...common,
    path: ["note", "add"],
    description: "Keep a decision or a dead end, so that it outlives a compaction.",
    arguments: [{ name: "text", required: true, description: "The note, in a sentence or two." }],
    examples: [["Keep a decision", 'cuecard note add "Amounts are whole cents"']],
    run: ({ text }, context) =>
      withRecords(context, (records, worktree) => {
        const note = addNote(records, worktree, checkText(String(text ?? "")), context);
        return { text: `Added note ${note.id}.`, data: { notes: [note] } };
      }),
  },
  {
    ...common,
    path: ["note", "list"],
    description: "Show the notes.",
    examples: [["Show every note", "cuecard note list"]],
    run: (_, context) =>
      withRecords(context, (records) => {
        const notes = listNotes(records, findAgent(records, context));
        return { text: notes.map(renderNote).join("\n") || "No notes.", data: { notes } };
      }),
  },
  {
    ...common,
    path: ["note", "remove"],
    description: "Remove a note that no longer holds.",
    arguments: [{ name: "id", type: "number", required: true, description: "The note's id." }],
    examples: [["Remove note 3", "cuecard note remove 3"]],
    run: ({ id }, context) =>
      withRecords(context, (records) => {
        const note = removeNote(records, Number(id), context);
        return { text: `Removed note ${note.id}.`, data: { notes: [note] } };
      }),
  },
];

function isAgent({ invokedBy, caller }: RecapCommandContext): boolean {
  return invokedBy !== undefined || caller === "tool";
}

/** The conversation of the agent that runs the command. Undefined for the user, and where none is recorded. */
function findAgent(records: Records, { invokedBy, caller }: RecapCommandContext): Owner | undefined {
  // Only agents call tools. Where no hook saw the call, the latest conversation is the likeliest caller.
  const agent = invokedBy ?? (caller === "tool" ? readHeads(records, 1)[0] : undefined);
  return agent && { conversation: agent.conversation, host: agent.host };
}

function checkText(given: string): string {
  const text = given.length <= 10 * LONGEST_NOTE ? oneLine(sanitise(given, given.length + 1000)) : given;
  if (text !== "" && text.length <= LONGEST_NOTE) return text;
  throw new DiagnosticError({
    code: "note_text_invalid",
    message:
      text === "" ? "The note is empty." : `The note has ${text.length} characters, and the limit is ${LONGEST_NOTE}.`,
    fix: "Say it in a sentence or two, and name a file for the details.",
  });
}

/** The user sees every note. An agent sees the user's, and those of its own conversation. */
function listNotes(records: Records, agent: Owner | undefined): Note[] {
  const owners = agent ? [agent] : readHeads(records);
  const turns = owners.flatMap(({ conversation }) => readTurns(records, conversation).filter(({ notes }) => notes));
  return summarise(turns, readUserNotes(records)).notes;
}

function addNote(records: Records, worktree: Slot, text: string, context: RecapCommandContext): Note {
  const agent = findAgent(records, context);
  const earlier = agent ? listNotes(records, agent).filter(({ author }) => author !== "user") : readUserNotes(records);
  const same = earlier.find((note) => note.text === text);
  if (same) return same;
  if (earlier.length >= MOST_NOTES) {
    const fix = "Remove one that no longer holds with `cuecard note remove ID`.";
    throw new DiagnosticError({ code: "notes_full", message: `There are ${MOST_NOTES} notes already.`, fix });
  }
  // An id is never used again, so that an agent with an old recap cannot remove the wrong note.
  const id = (worktree.get<{ lastNoteId?: number }>()?.lastNoteId ?? 0) + 1;
  worktree.set({ lastNoteId: id });
  if (!agent) {
    const note: Note = { id, text, author: isAgent(context) ? "agent" : "user" };
    writeUserNotes(records, [...earlier, note]);
    return note;
  }
  const isSubagent = (context.invokedBy?.agent ?? MAIN_AGENT) !== MAIN_AGENT;
  const note: Note = { id, text, author: isSubagent ? "subagent" : "agent", host: findHostTitle(context, agent.host) };
  updateTurn(records, agent, (turn) => ({ ...turn, notes: [...(turn.notes ?? []), note] }));
  return note;
}

function removeNote(records: Records, id: number, context: RecapCommandContext): Note {
  const agent = findAgent(records, context);
  const note = listNotes(records, agent).find((each) => each.id === id);
  if (!note) {
    const fix = "Take an id from `cuecard note list`.";
    throw new DiagnosticError({ code: "note_not_found", message: `There is no note ${id}.`, fix });
  }
  if (isAgent(context) && note.author === "user") {
    const fix = `Ask them to run \`cuecard note remove ${id}\`.`;
    throw new DiagnosticError({ code: "note_not_yours", message: `Note ${id} is the user's own.`, fix });
  }
  const withoutNote = (notes: Note[]): Note[] => notes.filter((each) => each.id !== id);
  writeUserNotes(records, withoutNote(readUserNotes(records)));
  // A fork or a handoff has a copy of the note. The user removes every copy, and an agent only its own.
  for (const head of readHeads(records)) {
    if (agent && head.conversation !== agent.conversation) continue;
    const turns = readTurns(records, head.conversation);
    if (!turns.some(({ notes }) => notes?.some((each) => each.id === id))) continue;
    const changed = turns.map((turn): Turn => (turn.notes ? { ...turn, notes: withoutNote(turn.notes) } : turn));
    writeTurns(records, head, changed, head.updatedAt);
  }
  return note;
}
