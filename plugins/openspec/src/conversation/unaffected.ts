import type { Block, Context } from "@cuecard/core";

/** The blocks of the last refresh, if this is a tool call that has nothing to do with OpenSpec, as most are. */
export function unaffectedBlocks({ event, state }: Context<unknown>): Block[] | undefined {
  const { kind, action } = event;
  if (kind !== "after-tool" || action?.trees?.length) return undefined;
  const named = action && [action.command, action.reads, action.writes, action.searches, action.mentions].join();
  return named?.includes("openspec") ? undefined : state.context.get<Block[]>();
}
