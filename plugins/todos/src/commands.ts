import type { Argument, Command, CommandInput } from "@cuecard/core";
import { addTask, clearTasks, markTask, removeTask } from "./edits.ts";
import type { TodosOptions } from "./options.ts";
import { readStore, type Store, type Task } from "./store.ts";
import { lineOf } from "./wording.ts";

interface TodoCommand extends Pick<Command, "description" | "arguments" | "examples"> {
  /** Changes the store in place, and says what it did. */
  apply(store: Store, input: CommandInput): string;
}

const ID: Argument = { name: "id", type: "number", required: true, description: "The task's id." };

const BY_VERB: Record<string, TodoCommand> = {
  add: {
    description: "Add a task to this worktree's list.",
    arguments: [{ name: "text", required: true, description: "The task, in one line." }],
    examples: [["Add a task", 'cuecard todo add "Write the migration"']],
    apply: (store, { text }) => report("Added", addTask(store, String(text ?? ""))),
  },
  start: {
    description: "Mark a task as in progress.",
    arguments: [ID],
    examples: [["Start task 3", "cuecard todo start 3"]],
    apply: (store, { id }) => report("Started", markTask(store, Number(id), "start")),
  },
  done: {
    description: "Mark a task as done.",
    arguments: [ID],
    examples: [["Finish task 3", "cuecard todo done 3"]],
    apply: (store, { id }) => report("Finished", markTask(store, Number(id), "done")),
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
    apply: listing,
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
      const mirrors = mirrored && `Mirrored lists forgotten: ${store.mirrors.splice(0).length}.`;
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
      const before = JSON.stringify(store);
      const text = apply(store, input);
      if (JSON.stringify(store) !== before) worktree.set(store);
      const mirrored = verb === "list" && store.mirrors.length > 0 && { mirrored: store.mirrors };
      return { text, data: { todos: store.tasks, ...mirrored } };
    }),
}));

function report(pastTense: string, { id, text }: Task): string {
  return `${pastTense} task ${id}: ${text}`;
}

function listing({ tasks, mirrors }: Store): string {
  const sections = [
    tasks.length > 0 ? tasks.map((task) => lineOf(task)) : ["No tasks."],
    ...mirrors
      .toReversed()
      .map(({ host, conversation, todos }) => [
        `Unfinished in ${host}, conversation ${conversation}:`,
        ...todos.map((todo) => lineOf(todo)),
      ]),
    ...(mirrors.length > 0 ? [["To forget those: cuecard todo clear --mirrored"]] : []),
  ];
  return sections.map((lines) => lines.join("\n")).join("\n\n");
}
