import { relative } from "node:path";
import {
  type Argument,
  type CommandInput,
  type CommandResult,
  type FullCommand,
  type FullCommandContext,
  oneLine,
} from "@cuecard/core";
import { addTask, clearMirrors, clearTasks, editTask, finishTask, removeTask } from "./edits.ts";
import type { TodosOptions } from "./options.ts";
import { readStore, type Store, type Task } from "./store.ts";
import { markHeldTasks, renderTask } from "./wording.ts";
import { listOtherWorktrees, restoreTasks, startAcrossWorktrees } from "./worktrees.ts";

type TodoCommand = Pick<FullCommand<TodosOptions>, "description" | "arguments" | "examples" | "run">;
type Context = FullCommandContext<TodosOptions>;

const ID: Argument = { name: "id", type: "number", required: true, description: "The task's id." };
const TEXT: Argument = { name: "text", required: true, description: "The task, in one line." };

const BY_VERB: Record<string, TodoCommand> = {
  add: {
    description: "Add a task to this worktree's list.",
    arguments: [TEXT],
    examples: [["Add a task", 'cuecard todo add "Write the migration"']],
    run: changeList((store, { text }) => report("Added", addTask(store, String(text ?? "")))),
  },
  start: {
    description: "Mark a task as in progress.",
    arguments: [ID, { name: "take", type: "boolean", description: "Take it over from another conversation." }],
    examples: [
      ["Start task 3", "cuecard todo start 3"],
      ["Take it over from another conversation", "cuecard todo start 3 --take"],
    ],
    async run({ id, take }, context) {
      const { store, task } = await startAcrossWorktrees(Number(id), Boolean(take), context);
      return { text: report("Started", task), data: describeList(store) };
    },
  },
  done: {
    description: "Mark a task as done.",
    arguments: [ID],
    examples: [["Finish task 3", "cuecard todo done 3"]],
    run: changeList((store, { id }) => report("Finished", finishTask(store, Number(id)))),
  },
  edit: {
    description: "Change a task's text.",
    arguments: [ID, TEXT],
    examples: [["Reword task 3", 'cuecard todo edit 3 "Write and test the migration"']],
    run: changeList((store, { id, text }) => report("Edited", editTask(store, Number(id), String(text ?? "")))),
  },
  remove: {
    description: "Remove a task from the list.",
    arguments: [ID],
    examples: [["Remove task 3", "cuecard todo remove 3"]],
    run: changeList((store, { id }) => report("Removed", removeTask(store, Number(id)))),
  },
  list: {
    description: "Show this worktree's tasks, and the lists that conversations have not finished.",
    arguments: [{ name: "all", type: "boolean", description: "Add the other worktrees' tasks." }],
    examples: [
      ["Show every task", "cuecard todo list"],
      ["Cover the whole clone", "cuecard todo list --all"],
    ],
    run: listTasks,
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
    run: changeList((store, { done, mirrored }) => {
      const tasks = (done || !mirrored) && `Tasks removed: ${clearTasks(store, Boolean(done))}.`;
      const mirrors = mirrored && `Mirrored lists forgotten: ${clearMirrors(store)}.`;
      return [tasks, mirrors].filter(Boolean).join(" ");
    }),
  },
};

const restore: TodoCommand = {
  description: "Copy the open tasks of removed worktrees into this list.",
  arguments: [{ name: "worktree", description: "The name or path of one. The default is all of them." }],
  examples: [["Get back what a removed worktree left open", "cuecard todo restore"]],
  async run({ worktree }, context) {
    const { store, added } = await restoreTasks(worktree === undefined ? undefined : String(worktree), context);
    const text = added.map((task) => report("Restored", task)).join("\n");
    return { text: text || "No removed worktree has an open task that this list lacks.", data: describeList(store) };
  },
};

export const commands: FullCommand<TodosOptions>[] = Object.entries({ ...BY_VERB, restore }).map(([verb, command]) => ({
  ...command,
  path: ["todo", verb],
  // Each tool costs tokens in every request, and restoring is rare.
  access: command === restore ? "cli" : "tool",
  effect: "none",
  empty: { todos: [] },
}));

/** `apply` changes the store in place, and says what it did. */
function changeList(apply: (store: Store, input: CommandInput) => string): TodoCommand["run"] {
  return (input, context) =>
    context.transact((worktree) => {
      const store = readStore(worktree);
      const text = apply(store, input);
      worktree.set(store);
      return { text, data: describeList(store) };
    });
}

async function listTasks({ all }: CommandInput, context: Context): Promise<CommandResult> {
  const reader = context.invokedBy?.conversation;
  const store = await context.transact(readStore);
  const data = { ...describeList(store), ...(store.mirrors.length > 0 && { mirrored: store.mirrors }) };
  if (!all) return { data, text: renderListing(store, reader) };

  const others = await listOtherWorktrees(context);
  const sections = others.map(({ root, isRemoved, tasks }) => {
    const lines = markHeldTasks(tasks, reader).map((task) => renderTask(task));
    return [`${isRemoved ? "Removed worktree" : "Worktree"} ${oneLine(root)}:`, ...lines].join("\n");
  });
  if (others.some(({ isRemoved }) => isRemoved))
    sections.push("To copy a removed worktree's tasks here: cuecard todo restore");
  const elsewhere = others.flatMap(({ root, isRemoved, tasks }) => {
    const place = {
      worktree: relative(context.root, root).replaceAll("\\", "/") || ".",
      ...(isRemoved && { removed: true }),
    };
    return tasks.map((task) => ({ ...describeTask(task), ...place }));
  });
  const todos = [...data.todos.map((task) => ({ ...task, worktree: "." })), ...elsewhere];
  return {
    data: { ...data, todos },
    text: [`This worktree:\n${renderListing(store, reader)}`, ...sections].join("\n\n"),
  };
}

function describeList({ tasks }: Store): { todos: object[] } {
  return { todos: tasks.map(describeTask) };
}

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
