import { type Argument, DiagnosticError, type FullCommand, oneLine, type Records } from "@cuecard/core";
import type { RecapOptions } from "../options.ts";
import { renderLastMessage, renderTasks } from "../recap/handoff-prompt.ts";
import { defuse } from "../recap/quote.ts";
import { renderWholeRecap } from "../recap/render-recap.ts";
import { type Recap, summarise } from "../recap/summarise.ts";
import { removeFullFiles } from "../record/full-file.ts";
import { type Head, makeName, readHead, readHeads, readTurns, writeTurns } from "../record/store.ts";
import { readUserNotes } from "../record/user-notes.ts";
import { findConversation, findHostTitle, type RecapCommandContext, withRecords } from "./conversations.ts";

const CONVERSATION: Argument = {
  name: "conversation",
  description: "The conversation's id, or the start of it. The default is the latest.",
};

export const recapCommands: FullCommand<RecapOptions>[] = [
  {
    path: ["recap", "list"],
    description: "List the recorded conversations, the latest first.",
    examples: [["Find a conversation's id", "cuecard recap list"]],
    access: "cli",
    effect: "none",
    empty: { conversations: [] },
    run: (_, context) =>
      withRecords(context, (records) => {
        const heads = readHeads(records);
        const text = heads.map((head) => renderHead(head, context)).join("\n") || "No conversation is recorded.";
        return { text, data: { conversations: heads.map(describeHead) } };
      }),
  },
  {
    path: ["recap", "show"],
    description: "Show all that is recorded of a conversation.",
    arguments: [CONVERSATION],
    examples: [["Read the latest conversation's recap", "cuecard recap show"]],
    access: "cli",
    effect: "none",
    empty: { recap: null },
    run: ({ conversation }, context) =>
      withRecords(context, (records) => {
        const head = findConversation(records, conversation ?? findCallersConversation(records, context));
        const recap = summarise(readTurns(records, head.conversation), readUserNotes(records));
        const sections = [renderWholeRecap(recap), renderTasks(recap.todos), renderLastMessage(recap.lastMessage)];
        const text = [renderHead(head, context), ...sections].filter(Boolean).join("\n");
        return { text, data: { recap: { ...describeHead(head), ...describeRecap(recap) } } };
      }),
  },
  {
    path: ["recap", "forget"],
    description: "Delete what is recorded of a conversation. Only the user may.",
    arguments: [CONVERSATION, { name: "all", type: "boolean", description: "Delete every record, and every note." }],
    examples: [
      ["Forget the latest conversation", "cuecard recap forget"],
      ["Forget everything", "cuecard recap forget --all"],
    ],
    access: "user",
    effect: "none",
    empty: { forgotten: [] },
    async run({ conversation, all }, context) {
      if (all && conversation !== undefined) {
        const fix = "Give either a conversation or --all.";
        throw new DiagnosticError({ code: "usage", message: "--all does not go with a conversation.", fix });
      }
      const forgotten = await withRecords(context, (records) =>
        all ? forgetAll(records) : forget(records, conversation),
      );
      await context.dropUnsentBlocks?.(all ? undefined : forgotten[0]);
      removeFullFiles(context, (name) => Boolean(all) || forgotten.some((id) => makeName(id) === name));
      const text = all ? `Conversations forgotten: ${forgotten.length}.` : `Forgot conversation ${forgotten[0]}.`;
      return { text, data: { forgotten } };
    },
  },
];

/** An agent that names no conversation gets its own once that was compacted, and before that the one before it. */
function findCallersConversation(records: Records, { invokedBy }: RecapCommandContext): string | undefined {
  if (!invokedBy || !readHead(records, invokedBy.conversation)) return undefined;
  if (readTurns(records, invokedBy.conversation).some(({ compaction }) => compaction)) return invokedBy.conversation;
  return readHeads(records).find(({ conversation, title }) => title && conversation !== invokedBy.conversation)
    ?.conversation;
}

function forget(records: Records, id: unknown): string[] {
  const head = findConversation(records, id);
  writeTurns(records, head, []);
  return [head.conversation];
}

function forgetAll(records: Records): string[] {
  const forgotten = readHeads(records).map(({ conversation }) => conversation);
  for (const { key } of records.list()) records.open(key).set(undefined);
  return forgotten;
}

function renderHead({ conversation, host, updatedAt, turn, title }: Head, context: RecapCommandContext): string {
  const time = `${new Date(updatedAt).toISOString().slice(0, 16)}Z`;
  const columns = [oneLine(conversation), time, findHostTitle(context, host), turn.branch, title && defuse(title)];
  return columns.filter(Boolean).join("  ");
}

function describeHead({ conversation, host, updatedAt, turn, title }: Head): object {
  return {
    id: conversation,
    host,
    updatedAt: new Date(updatedAt).toISOString(),
    branch: turn.branch,
    title,
  };
}

function describeRecap({ statements, notes, failures, files, plan, lastMessage, todos }: Recap): object {
  return {
    prompts: statements,
    notes,
    failures: failures.map(({ command, lines }) => ({ command, lines })),
    files,
    plan,
    lastMessage,
    todos,
  };
}
