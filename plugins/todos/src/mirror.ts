import { type Block, type FullContext, type HostTodo, MAIN_AGENT, oneLine } from "@cuecard/core";
import { readAwareness, updateAwareness } from "./awareness.ts";
import type { TodosOptions } from "./options.ts";
import { isOpen, type Mirror, readStore, type Store } from "./store.ts";
import { countTasks, summarise } from "./wording.ts";
import { listingHint } from "./worktree-block.ts";

const MIRROR_BLOCK = "mirror";

// Every event reads the store, so it keeps only the latest mirrors.
const MAX_MIRRORS = 10;
const MAX_MIRROR_CHARACTERS = 16_000;

/** The plugin's conversation state. */
interface Conversation {
  /** Whether its main agent has had its first event. */
  begun?: boolean;
  /** Its own list, for when later conversations have pushed it out of the store. */
  copy?: { todos: HostTodo[]; mirrorClears: number } | undefined;
}

/** Keeps a copy of the list that the main agent wrote with its host's todo tool, until nothing in it is open. */
export function recordMirror(context: FullContext<TodosOptions>): void {
  const { event, state, host } = context;
  const { todos, conversation } = event;
  if (!todos || event.agent !== MAIN_AGENT || event.succeeded === false) return;
  const store = readStore(state.worktree);
  const isUnfinished = todos.some(isOpen);
  const others = store.mirrors.filter((mirror) => mirror.conversation !== conversation);
  const mirrors = isUnfinished ? keepLatest([...others, { conversation, host: host.title, todos }]) : others;
  state.worktree.set({ ...store, mirrors });

  const copy = isUnfinished ? { todos, mirrorClears: store.mirrorClears ?? 0 } : undefined;
  state.conversation.set({ ...state.conversation.get<Conversation>(), copy });
  // A list that the host reports at a compaction is one that the context has just lost.
  if (event.kind !== "compacted") updateAwareness(context, { wroteMirror: true });
}

function keepLatest(mirrors: Mirror[]): Mirror[] {
  const kept = mirrors.slice(-MAX_MIRRORS);
  while (kept.length > 1 && JSON.stringify(kept).length > MAX_MIRROR_CHARACTERS) kept.shift();
  return kept;
}

/** This conversation's own list, for a context that has lost the call which wrote it. */
export function mirrorBlock(context: FullContext<TodosOptions>, store: Store): Block | undefined {
  const todos = findOwnList(context, store);
  const isLost = todos !== undefined && !readAwareness(context).wroteMirror;
  if (!isLost && !context.holds(MIRROR_BLOCK)) return undefined;
  // Not by the tool's name, which on one host depends on the model and the settings.
  const usage = context.host.todoTool ? [`Update it with ${context.host.title}'s own task tool.`] : [];
  return {
    id: MIRROR_BLOCK,
    name: "Your todo list",
    content: [...summarise(todos ?? [], context.options.limit), ...usage].join("\n"),
    // Only this model changes the list, so a block that it holds is never replaced.
    revision: MIRROR_BLOCK,
    audience: "main",
  };
}

function findOwnList({ event, state }: FullContext<TodosOptions>, store: Store): HostTodo[] | undefined {
  const mirror = store.mirrors.find(({ conversation }) => conversation === event.conversation);
  if (mirror) return mirror.todos;
  const copy = state.conversation.get<Conversation>()?.copy;
  return copy?.mirrorClears === (store.mirrorClears ?? 0) ? copy.todos : undefined;
}

/** One line for a new conversation on the list that another left unfinished last. */
export function leftoverBlock(context: FullContext<TodosOptions>, { mirrors }: Store): Block | undefined {
  const { event, state } = context;
  const own = state.conversation.get<Conversation>();
  if (event.agent !== MAIN_AGENT || own?.begun) return undefined;
  state.conversation.set({ ...own, begun: true });
  const mirror = mirrors.findLast(({ conversation }) => conversation !== event.conversation);
  const open = mirror?.todos.filter(isOpen) ?? [];
  if (!mirror || !open[0]) return undefined;
  const first = JSON.stringify(oneLine(open[0].text, 80));
  const count = countTasks(open.length, "open");
  return {
    id: "leftover",
    name: "Unfinished tasks",
    content: `Another conversation (${mirror.host}) has ${count}, starting with ${first}.${listingHint(context)}`,
    lifetime: "once",
    audience: "main",
  };
}
