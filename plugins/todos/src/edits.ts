import { stripVTControlCharacters } from "node:util";
import { type AgentIdentity, DiagnosticError, oneLine } from "@cuecard/core";
import { assertNotHeld } from "./holders.ts";
import { isOpen, type Store, type Task } from "./store.ts";

const MAX_CHARACTERS = 500;
const MAX_TASKS = 1000;
/** An agent that is further behind than this is simply sent the list. */
const KEPT_CHANGES = 32;

export function addTask(store: Store, given: string): Task {
  const text = cleanText(given);
  if (store.tasks.length >= MAX_TASKS) {
    const fix = "Drop the finished ones with cuecard todo clear --done.";
    throw new DiagnosticError({ code: "todo_list_full", message: `The list already has ${MAX_TASKS} tasks.`, fix });
  }
  const task: Task = { id: store.nextId++, text, status: "pending" };
  store.tasks.push(task);
  noteChange(store, "add", text);
  return task;
}

function cleanText(given: string): string {
  const text = oneLine(stripVTControlCharacters(given));
  const { length } = [...text];
  const code = "todo_text_invalid";
  if (/^[\s\p{Cf}]*$/u.test(text)) {
    const fix = 'Give it in quotes: cuecard todo add "Write the tests".';
    throw new DiagnosticError({ code, message: "The task has no text.", fix });
  }
  if (length > MAX_CHARACTERS) {
    const message = `The task is ${length} characters long, over the limit of ${MAX_CHARACTERS}.`;
    throw new DiagnosticError({ code, message, fix: "Put the detail in a file, and name the file in the task." });
  }
  return text;
}

/** `agent` is left out when the user starts the task. `take` takes it from a conversation that holds it. */
export function startTask(store: Store, id: number, agent: AgentIdentity | undefined, take: boolean): Task {
  const task = findTask(store, id);
  if (!take) assertNotHeld(task, agent?.conversation);
  const isChange = task.status !== "in_progress" || task.holder?.conversation !== agent?.conversation;
  if (isChange) noteChange(store, "start", String(id), agent?.conversation);
  task.status = "in_progress";
  task.holder = agent && { conversation: agent.conversation, host: agent.host, activeAt: Date.now() };
  return task;
}

export function finishTask(store: Store, id: number): Task {
  const task = findTask(store, id);
  if (task.status !== "done") noteChange(store, "done", String(id));
  task.status = "done";
  task.holder = undefined;
  return task;
}

export function editTask(store: Store, id: number, given: string): Task {
  const task = findTask(store, id);
  const text = cleanText(given);
  if (task.text !== text) noteChange(store, "edit", text);
  task.text = text;
  return task;
}

export function removeTask(store: Store, id: number): Task {
  const task = findTask(store, id);
  store.tasks = store.tasks.filter((other) => other !== task);
  noteChange(store, "remove", String(id));
  return task;
}

/** Gives the number of tasks removed. */
export function clearTasks(store: Store, onlyDone: boolean): number {
  const kept = onlyDone ? store.tasks.filter(isOpen) : [];
  const removed = store.tasks.length - kept.length;
  store.tasks = kept;
  if (removed > 0) noteChange(store, "clear", "");
  return removed;
}

/** Gives the number of lists forgotten. */
export function clearMirrors(store: Store): number {
  store.mirrorClears = (store.mirrorClears ?? 0) + 1;
  return store.mirrors.splice(0).length;
}

function findTask({ tasks }: Store, id: number): Task {
  const task = tasks.find((candidate) => candidate.id === id);
  if (task) return task;
  throw new DiagnosticError({
    code: "todo_not_found",
    message: `There is no task ${id}.`,
    fix: "Find its id with cuecard todo list.",
  });
}

export function noteChange(store: Store, verb: string, subject: string, conversation?: string): void {
  store.changeCount++;
  store.changes = [...store.changes, { verb, subject, conversation }].slice(-KEPT_CHANGES);
}
