import type { Argument, Command, CommandContext, CommandInput } from "@cuecard/core";
import { addTask, clearMirrors, clearTasks, editTask, finishTask, removeTask, startTask } from "./edits.ts";
import type { TodosOptions } from "./options.ts";
import { readStore, type Store, type Task } from "./store.ts";
import { markHeldTasks, renderTask } from "./wording.ts";

interface TodoCommand extends Pick<Command, "description" | "arguments" | "examples"> {
  /** Changes the store in place, and says what it did. */
  apply(store: Store, input: CommandInput, context: CommandContext<TodosOptions>): string;
}

const ID: Argument = { name: "id", type: "number", required: true, description: "The task's id." };
const TEXT: Argument = { name: "text", required: true, description: "The task, in one line." };

const BY_VERB: Record<string, TodoCommand> = {
  add: {
    description: "Add a task to this worktree's list.",
    arguments: [TEXT],
    examples: [["Add a task", 'cuecard todo add "Write the migration"']],
    apply: (store, { text }) => report("Added", addTask(store, String(text ?? ""))),
  },
  start: {
    description: "Mark a task as in progress.",
    arguments: [ID, { name: "take", type: "boolean", description: "Take it over from another conversation." }],
    examples: [
      ["Start task 3", "cuecard todo start 3"],
      ["Take it over from another conversation", "cuecard todo start 3 --take"],
    ],
    apply: (store, { id, take }, { invokedBy }) =>
      report("Started", startTask(store, Number(id), invokedBy, Boolean(take))),
  },
  done: {
    description: "Mark a task as done.",
    arguments: [ID],
    examples: [["Finish task 3", "cuecard todo done 3"]],
    apply: (store, { id }) => report("Finished", finishTask(store, Number(id))),
  },
  edit: {
    description: "Change a task's text.",
    arguments: [ID, TEXT],
    examples: [["Reword task 3", 'cuecard todo edit 3 "Write and test the migration"']],
    apply: (store, { id, text }) => report("Edited", editTask(store, Number(id), String(text ?? ""))),
  },
  remove: {
    description: "Remove a task from the list.",
    arguments: [ID],
    examples: [["Remove task 3", "cuecard todo remove 3"]],
    apply: (store, { id }) => report("Removed", removeTask(store, Number(id))),
  },
  list: {
    description: "Show this worktree's tasks, and the lists that conversations have not finished.",
    examples: [["Show every task", "cuecard todo list"]],
    apply: (store, _input, { invokedBy }) => renderListing(store, invokedBy?.conversation),
  },
  clear: {
    description: "Remove every task from the list, or only what a flag names.",
    arguments: [
      { name: "done", type: "boolean", description: "Remove the finished tasks." },
      { name: "mirrored", type: "boolean", description: "Forget the copies of the hosts' own todo lists." },
    ],
    examples: [
      ["Empty the list", "cuecard todo clear"],
      ["Keep the open tasks", "cuecard todo clear --done"],
    ],
    apply(store, { done, mirrored }) {
      const tasks = (done || !mirrored) && `Tasks removed: ${clearTasks(store, Boolean(done))}.`;
      const mirrors = mirrored && `Mirrored lists forgotten: ${clearMirrors(store)}.`;
      return [tasks, mirrors].filter(Boolean).join(" ");
    },
  },
};

export const commands: Command<TodosOptions>[] = Object.entries(BY_VERB).map(([verb, { apply, ...help }]) => ({
  ...help,
  path: ["todo", verb],
  access: "tool",
  effect: "none",
  empty: { todos: [] },
  run: (input, context) =>
    context.transact((worktree) => {
      const store = readStore(worktree);
      const text = apply(store, input, context);
      // Listing must work where nothing can be written, and must not create a list.
      if (verb !== "list") worktree.set(store);
      const mirrored = verb === "list" && store.mirrors.length > 0 && { mirrored: store.mirrors };
      return { text, data: { todos: store.tasks.map(describeTask), ...mirrored } };
    }),
}));

/** A task as `--json` prints it. */
function describeTask({ id, text, status, holder }: Task): object {
  return { id, text, status, ...(holder && { conversation: holder.conversation, host: holder.host }) };
}

function report(pastTense: string, { id, text }: Task): string {
  return `${pastTense} task ${id}: ${text}`;
}

function renderListing({ tasks, mirrors }: Store, reader: string | undefined): string {
  const sections = [
    tasks.length > 0 ? markHeldTasks(tasks, reader).map((task) => renderTask(task)) : ["No tasks."],
    ...mirrors
      .toReversed()
      .map(({ host, conversation, todos }) => [
        `Unfinished in ${host}, conversation ${conversation}:`,
        ...todos.map((todo) => renderTask(todo)),
      ]),
    ...(mirrors.length > 0 ? [["To forget those: cuecard todo clear --mirrored"]] : []),
  ];
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}
