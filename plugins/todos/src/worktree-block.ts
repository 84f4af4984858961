import type { Block, FullContext } from "@cuecard/core";
import { trackRevision } from "./awareness.ts";
import type { TodosOptions } from "./options.ts";
import { isOpen, type Store } from "./store.ts";
import { countTasks, markHeldTasks, summarise } from "./wording.ts";

/** The worktree's list, and how to change it. */
export function worktreeBlock(context: FullContext<TodosOptions>, store: Store): Block | undefined {
  const usage = renderUsage(context);
  if (!usage && store.tasks.length === 0) return undefined;
  const tasks = markHeldTasks(store.tasks, context.event.conversation);
  const content = [...summarise(tasks, context.options.limit, listingHint(context)), usage].filter(Boolean).join("\n");
  return {
    id: "list",
    name: "Task list",
    content,
    brief: `${countTasks(store.tasks.filter(isOpen).length, "open")}.${listingHint(context)}`,
    revision: trackRevision(context, store, content),
    audience: "main",
  };
}

/** A sentence, with its leading space, on how to see every task; empty where the agent has no way. */
export function listingHint(context: FullContext<TodosOptions>): string {
  if (context.hasTools()) return " The todo_list tool shows them.";
  const cli = context.cli();
  return cli ? ` \`${cli} todo list\` shows them.` : "";
}

function renderUsage(context: FullContext<TodosOptions>): string | undefined {
  const lead = "This list outlives the conversation. Update it with";
  if (context.hasTools()) return `${lead} the tools todo_add, todo_start, todo_done and todo_list.`;
  const cli = context.cli();
  return cli && `${lead} \`${cli} todo add "TEXT"\`, \`start ID\`, \`done ID\`.`;
}
