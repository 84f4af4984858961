import { type Event, type FullContext, hashText, oneLine } from "@cuecard/core";
import type { TodosOptions } from "./options.ts";
import type { Change, Store } from "./store.ts";

/** What one agent's context knows of the task lists. A compaction wipes it. */
export interface Awareness {
  /** The worktree's list as the model last knew it, and the revision of the block that it was sent. */
  list?: { changeCount: number; contentHash: string; revision: string };
  /** The words after `todo` of the model's commands whose change has not been seen yet. */
  running?: string[][];
  /** Whether a call of the host's own todo tool is in the context. */
  wroteMirror?: boolean;
}

export function readAwareness({ state }: FullContext<TodosOptions>): Awareness {
  return state.context.get<Awareness>() ?? {};
}

export function updateAwareness(context: FullContext<TodosOptions>, update: Awareness): void {
  context.state.context.set({ ...readAwareness(context), ...update });
}

/** The revision of the worktree's block. It stays the same for as long as every change is the model's own. */
export function trackRevision(context: FullContext<TodosOptions>, store: Store, content: string): string {
  const { event } = context;
  const { list: known, running: earlier = [] } = readAwareness(context);
  const unmatched = runningAt(event, earlier);
  const unseen = store.changeCount - (known?.changeCount ?? 0);
  const unseenChanges = unseen > 0 ? store.changes.slice(-unseen) : [];
  // When two conversations start one task at once, the one that did not get it must be told.
  const mayBeOwn = unseenChanges.filter(({ conversation = event.conversation }) => conversation === event.conversation);
  // Every change is matched, also after someone else's, so that no command is left to claim a later one.
  const ownCount = mayBeOwn.filter((change) => takeCause(unmatched, change)).length;
  const contentHash = hashText(content);
  const isKnown = known && (unseen === 0 ? known.contentHash === contentHash : ownCount === unseen);
  const revision = isKnown ? known.revision : `${store.changeCount}:${contentHash}`;

  const running = event.kind === "after-tool" ? without(unmatched, commandsIn(event)) : unmatched;
  updateAwareness(context, { list: { changeCount: store.changeCount, contentHash, revision }, running });
  return revision;
}

/** Calls are noted before they run, because with parallel calls the first to end finds the changes of them all. */
function runningAt(event: Event, earlier: string[][]): string[][] {
  if (event.kind === "before-tool") return [...earlier, ...commandsIn(event)];
  if (event.kind === "after-tool") return [...without(earlier, commandsIn(event)), ...commandsIn(event)];
  // A call that was refused never ends.
  return event.kind === "prompt" && event.typed === false ? earlier : [];
}

function commandsIn({ action }: Event): string[][] {
  return (action?.invokes ?? [])
    .filter(([command, verb]) => command === "todo" && verb !== "list")
    .map((words) => words.slice(1));
}

/** Removes from `commands` the one that made `change`, if there is one. */
function takeCause(commands: string[][], { verb, subject }: Change): boolean {
  const index = commands.findIndex(([name, ...words]) => {
    const values = words.filter((word) => !word.startsWith("--"));
    return name === verb && (values.length === 0 || values.some((value) => oneLine(value) === subject));
  });
  if (index >= 0) commands.splice(index, 1);
  return index >= 0;
}

function without(commands: string[][], removed: string[][]): string[][] {
  const keys = new Set(removed.map((words) => words.join("\0")));
  return commands.filter((words) => !keys.has(words.join("\0")));
}
