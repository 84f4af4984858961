import type { Action, Block } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { codePaths, describeGoverned, getClosestOwner, selectUnguided, withOwners } from "./governed.ts";
import { isInView, readPointerId } from "./in-view.ts";
import { inferForFiles, inferredPointers } from "./inferred-pointers.ts";

const MAX_POINTERS = 10;

/** One line for each spec that covers what is being read, unless the agent has it, or one as close, in view. */
export async function readPointers(action: Action, context: HookContext): Promise<Block[]> {
  // A file that is edited in place gets the edit's note instead.
  const reads = action.reads.filter((path) => !action.writes.includes(path));
  const files = await withOwners(context, codePaths(reads));
  const unguided = selectUnguided(files, context, (owners) =>
    owners.some((owner) => owner.closest && isInView(owner, context)),
  );
  const blocks: Block[] = [];
  for (const file of unguided.slice(0, MAX_POINTERS)) {
    const content = await describeGoverned(context.root, file);
    blocks.push({ id: readPointerId(getClosestOwner(file)), name: "Governing spec", content, lifetime: "once" });
  }
  return [...blocks, ...(await inferredPointers(await inferForFiles(files, context), context))];
}
