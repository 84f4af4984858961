import type { Action, Block, Event } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { mayBeSpec } from "../specs/places.ts";
import { editNote } from "./edit-note.ts";
import { featureBlock } from "./feature-block.ts";
import { codePaths } from "./governed.ts";
import { getContextMemory, remember } from "./memory.ts";
import { parentPointer } from "./parent-pointer.ts";
import { promptPointers, promptSections } from "./prompt-pointers.ts";
import { readPointers } from "./read-pointers.ts";

/** The call that this event says was carried out. */
function completed({ kind, action, succeeded }: Event): Action | undefined {
  return kind === "after-tool" && succeeded !== false ? action : undefined;
}

/** Records paths alone, and leaves their meaning to the event that needs it: the specs may change before then. */
export function observe(context: HookContext): void {
  const { event, options, state } = context;
  const action = completed(event);
  if (!action) return;
  const isText = (path: string): boolean => mayBeSpec(path, options.roots);
  const texts = [...action.reads, ...action.writes].filter(isText);
  const opened = texts.map((path): [string, string] => [event.agent, path]);
  remember(state.conversation, "opened", opened);
  remember(state.context, "known", texts);
  if (options.stop !== "off") remember(state.conversation, "changed", codePaths(action.writes));
}

export async function blocks(context: HookContext): Promise<Block[]> {
  const pointers = withoutThoseInPrompt([...(await promptPointers(context)), ...parentPointer(context)], context);
  return [...pointers, ...(await featureBlock(context)), ...(await offerOnce(context))];
}

/** The blocks that answer this one event. */
function offerOnce(context: HookContext): Promise<Block[]> {
  const { event } = context;
  const done = completed(event);
  if (done) return editNote(done, context);
  if (event.kind === "before-tool" && event.action) return readPointers(event.action, context);
  return promptSections(context);
}

/** A prompt made by `dispatch` carries its pointers, which are not needed again until a compaction. */
function withoutThoseInPrompt(standing: Block[], context: HookContext): Block[] {
  if (standing.length === 0) return standing;
  const quoted = standing.filter(({ content }) => context.event.prompt?.includes(content)).map(({ id }) => id);
  remember(context.state.context, "inPrompt", quoted);
  const { inPrompt = [] } = getContextMemory(context);
  return standing.filter(({ id }) => !inPrompt.includes(id) || context.holds(id));
}
