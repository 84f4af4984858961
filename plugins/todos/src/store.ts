import { DiagnosticError, type HostTodo, isRecord, type Slot } from "@cuecard/core";

export interface Task extends HostTodo {
  /** Never used again, so that an agent with an old list cannot finish the wrong task. */
  id: number;
  /** Left out unless the task is in progress and an agent started it. */
  holder?: Holder | undefined;
}

/** The conversation that started a task. */
export interface Holder {
  conversation: string;
  /** The host's id. */
  host: string;
  /** When the conversation was last seen at work, in milliseconds since the epoch. */
  activeAt: number;
  /** Set where it took the task over in another worktree, whose list is the one that counts. */
  isElsewhere?: true;
}

/** What one command did: its last word, and the id or text that it was given. */
export interface Change {
  verb: string;
  subject: string;
  /** For `start`: the conversation that now holds the task. */
  conversation?: string | undefined;
}

/** The unfinished list that a conversation keeps with its host's own todo tool. */
export interface Mirror {
  conversation: string;
  /** The host's title. */
  host: string;
  todos: HostTodo[];
}

/** The plugin's worktree state. */
export interface Store {
  version: 1;
  tasks: Task[];
  nextId: number;
  /** How many changes `tasks` has had, and the latest of them. */
  changeCount: number;
  changes: Change[];
  /** The one changed last comes last. */
  mirrors: Mirror[];
  /** How often the mirrors were cleared, which voids the copies that conversations keep of their own. */
  mirrorClears?: number;
}

/** The plugin's state that all the clone's worktrees share. */
export interface CloneStore {
  /** The latest tasks that were taken from a conversation in another worktree. */
  takeovers?: { text: string; from: string; by: Holder | undefined; at: number }[];
  /** The ids of the removed worktrees whose tasks have been restored. */
  restored?: string[];
}

/** Throws `todo_list_unreadable` rather than give an empty store, which the next change would save over the list. */
export function readStore(worktree: Pick<Slot, "get">): Store {
  const stored = worktree.get<unknown>();
  if (stored === undefined) return { version: 1, tasks: [], nextId: 1, changeCount: 0, changes: [], mirrors: [] };
  if (isStore(stored)) return stored;
  const isNewer = isRecord(stored) && typeof stored.version === "number" && stored.version > 1;
  throw new DiagnosticError({
    code: "todo_list_unreadable",
    message: isNewer ? "The task list was saved by a newer cuecard." : "The stored task list is damaged.",
    fix: isNewer ? "Upgrade cuecard." : "Mend the todos file under .cuecard, or move it away to begin a new list.",
  });
}

export function isOpen({ status }: HostTodo): boolean {
  return status !== "done";
}

export function isStore(value: unknown): value is Store {
  return (
    isRecord(value) &&
    value.version === 1 &&
    Number.isInteger(value.nextId) &&
    Number.isInteger(value.changeCount) &&
    isListOf(value.tasks, (task) => isTodo(task) && Number.isInteger(task.id)) &&
    isListOf(value.changes, (change) => typeof change.subject === "string") &&
    isListOf(value.mirrors, (mirror) => isListOf(mirror.todos, isTodo))
  );
}

function isTodo({ text, status }: Record<string, unknown>): boolean {
  return typeof text === "string" && (status === "pending" || status === "in_progress" || status === "done");
}

function isListOf(value: unknown, test: (item: Record<string, unknown>) => boolean): boolean {
  return Array.isArray(value) && value.every((item) => isRecord(item) && test(item));
}
