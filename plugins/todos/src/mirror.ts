import { type Block, type Context, MAIN_AGENT, oneLine } from "@cuecard/core";
import { readAwareness, updateAwareness } from "./awareness.ts";
import type { TodosOptions } from "./options.ts";
import { isOpen, readStore, type Store } from "./store.ts";
import { countTasks, summarise } from "./wording.ts";
import { listingHint } from "./worktree-block.ts";

const MIRROR_BLOCK = "mirror";

/** Keeps a copy of the list that the main agent wrote with its host's todo tool, until nothing in it is open. */
export function recordMirror(context: Context<TodosOptions>): void {
  const { kind, todos, conversation, agent, succeeded } = context.event;
  if (!todos || agent !== MAIN_AGENT || succeeded === false) return;
  const store = readStore(context.state.worktree);
  const mirrors = store.mirrors.filter((mirror) => mirror.conversation !== conversation);
  if (todos.some(isOpen)) mirrors.push({ conversation, host: context.host.title, todos });
  if (JSON.stringify(mirrors) !== JSON.stringify(store.mirrors)) context.state.worktree.set({ ...store, mirrors });
  // A list that the host reports at a compaction is one that the context has just lost.
  if (kind !== "compacted") updateAwareness(context, { wroteMirror: true });
}

/** This conversation's own list, for a context that has lost the call which wrote it. */
export function mirrorBlock(context: Context<TodosOptions>, { mirrors }: Store): Block | undefined {
  const mirror = mirrors.find(({ conversation }) => conversation === context.event.conversation);
  const isLost = mirror !== undefined && !readAwareness(context).wroteMirror;
  if (!isLost && !context.holds(MIRROR_BLOCK)) return undefined;
  // Not by the tool's name, which on one host depends on the model and the settings.
  const usage = context.host.todoTool ? [`Update it with ${context.host.title}'s own task tool.`] : [];
  return {
    id: MIRROR_BLOCK,
    name: "Your todo list",
    content: [...summarise(mirror?.todos ?? [], context.options.limit), ...usage].join("\n"),
    // Only this model changes the list, so a block that it holds is never replaced.
    revision: MIRROR_BLOCK,
    audience: "main",
  };
}

/** One line for a new conversation on the list that another left unfinished last. */
export function leftoverBlock(context: Context<TodosOptions>, { mirrors }: Store): Block | undefined {
  const { event, state } = context;
  if (event.agent !== MAIN_AGENT || state.conversation.get()) return undefined;
  state.conversation.set({ begun: true });
  const mirror = mirrors.findLast(({ conversation }) => conversation !== event.conversation);
  const open = mirror?.todos.filter(isOpen) ?? [];
  if (!mirror || !open[0]) return undefined;
  const first = JSON.stringify(oneLine(open[0].text, 80));
  return {
    id: "leftover",
    name: "Unfinished tasks",
    content: `Another conversation (${mirror.host}) has ${countTasks(open.length, "open")}, starting with ${first}.${listingHint(context)}`,
    lifetime: "once",
    audience: "main",
  };
}
