import { setTimeout as sleep } from "node:timers/promises";
import { DiagnosticError, type FullCommandContext, type OtherWorktree, oneLine } from "@cuecard/core";
import { addTask, noteChange, startTask } from "./edits.ts";
import { findOtherHolder } from "./holders.ts";
import { type CloneStore, type Holder, isOpen, isStore, readStore, type Store, type Task } from "./store.ts";

// Each worktree has its own list. Tasks in two lists are the same task when they have the same text.

type Context = FullCommandContext<unknown>;

export interface OtherList extends Omit<OtherWorktree, "value"> {
  tasks: Task[];
}

const MOST_TAKEOVERS = 50;
const RETRY_MS = 100;

const normalize = (text: string): string =>
  text
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s.!。]+$/, "");

function readLists(context: Context): OtherList[] {
  return context
    .readOtherWorktrees()
    .flatMap(({ value, ...worktree }) => (isStore(value) ? [{ ...worktree, tasks: value.tasks }] : []));
}

/** The other worktrees' lists. A removed worktree's has only its open tasks, until those are restored. */
export async function listOtherWorktrees(context: Context): Promise<OtherList[]> {
  const restored = await context.transactClone((clone) => clone.get<CloneStore>()?.restored ?? []);
  return readLists(context)
    .filter(({ id, isRemoved }) => !isRemoved || !restored.includes(id))
    .map((list) =>
      list.isRemoved
        ? { ...list, tasks: list.tasks.filter(isOpen).map((task) => ({ ...task, holder: undefined })) }
        : list,
    )
    .filter(({ tasks }) => tasks.length > 0);
}

/** The live conversations that hold this task in other worktrees. */
function findRivals({ text }: Task, context: Context): { root: string; text: string; holder: Holder }[] {
  const lists = readLists(context).filter(({ isRemoved }) => !isRemoved);
  return lists.flatMap(({ root, tasks }) =>
    tasks.flatMap((task) => {
      const holder = findOtherHolder(task, context.invokedBy?.conversation);
      return holder && !holder.isElsewhere && normalize(task.text) === normalize(text)
        ? [{ root, text: task.text, holder }]
        : [];
    }),
  );
}

/** Starts a task. Throws `todo_held` if a live conversation holds it in any worktree, unless `take` is set. */
export async function startAcrossWorktrees(
  id: number,
  take: boolean,
  context: Context,
): Promise<{ store: Store; task: Task }> {
  for (;;) {
    const { store, task, before } = await context.transact((worktree) => {
      const store = readStore(worktree);
      const before = structuredClone(store.tasks.find((each) => each.id === id));
      const isOwn = before?.holder && before.holder.conversation === context.invokedBy?.conversation;
      if (before && !take && !isOwn) assertNoRival(before, context);
      const task = startTask(store, id, context.invokedBy, take);
      worktree.set(store);
      return { store, task, before: isOwn ? undefined : before };
    });
    if (take) await noteTakeovers(task, context);
    // The lists have separate locks, so two agents can pass the check at once. At least one sees the other now.
    if (take || !before || findRivals(task, context).length === 0) return { store, task };
    await context.transact((worktree) => {
      const store = readStore(worktree);
      const undo = (each: Task): Task =>
        each.id === id ? { ...each, status: before.status, holder: before.holder } : each;
      store.tasks = store.tasks.map(undo);
      noteChange(store, "undo", String(id));
      worktree.set(store);
    });
    await sleep(Math.random() * RETRY_MS);
  }
}

function assertNoRival(task: Task, context: Context): void {
  const [rival] = findRivals(task, context);
  if (!rival) return;
  const { host, conversation } = rival.holder;
  throw new DiagnosticError({
    code: "todo_held",
    message: `Task ${task.id} is in progress in another conversation (${host}, ${conversation}), in the worktree ${oneLine(rival.root)}.`,
    fix: `Choose another task. If that conversation has ended, run: cuecard todo start ${task.id} --take`,
  });
}

async function noteTakeovers(task: Task, context: Context): Promise<void> {
  const added = findRivals(task, context).map(({ text, holder }) => ({
    text,
    from: holder.conversation,
    by: task.holder,
    at: Date.now(),
  }));
  if (added.length === 0) return;
  await changeClone(context, ({ takeovers = [] }) => ({ takeovers: [...takeovers, ...added].slice(-MOST_TAKEOVERS) }));
}

/** Copies the open tasks of removed worktrees into this list, but for those that it has already. */
export async function restoreTasks(
  name: string | undefined,
  context: Context,
): Promise<{ store: Store; added: Task[] }> {
  const removed = (await listOtherWorktrees(context)).filter(({ isRemoved }) => isRemoved);
  const wanted = name?.replaceAll("\\", "/").replace(/^(\.\.?\/)+|^\/|\/+$/g, "");
  const lists = removed.filter(
    ({ root }) => wanted === undefined || `/${root.replaceAll("\\", "/")}`.endsWith(`/${wanted}`),
  );
  if (name !== undefined && lists.length === 0) {
    const message = `No removed worktree named ${oneLine(name, 200)} has open tasks.`;
    throw new DiagnosticError({
      code: "todo_not_found",
      message,
      fix: "See those that have with cuecard todo list --all.",
    });
  }
  const result = await context.transact((worktree) => {
    const store = readStore(worktree);
    const added: Task[] = [];
    for (const { text } of lists.flatMap(({ tasks }) => tasks)) {
      const isListed = store.tasks.some((task) => isOpen(task) && normalize(task.text) === normalize(text));
      if (!isListed) added.push(addTask(store, text));
    }
    if (added.length > 0) worktree.set(store);
    return { store, added };
  });
  if (lists.length > 0)
    await changeClone(context, ({ restored = [] }) => ({ restored: [...restored, ...lists.map(({ id }) => id)] }));
  return result;
}

/** An agent's sandbox may forbid this. The command's own change has been saved by then, so it only logs that. */
async function changeClone(context: Context, change: (stored: CloneStore) => CloneStore): Promise<void> {
  try {
    await context.transactClone((clone) => {
      const stored = clone.get<CloneStore>() ?? {};
      clone.set({ ...stored, ...change(stored) });
    });
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    context.log({ ...error.diagnostic, severity: "warning" });
  }
}
