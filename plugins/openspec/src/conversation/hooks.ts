import type { Block, Context } from "@cuecard/core";
import { recoverIfInterrupted } from "../archive/recover.ts";
import type { OpenspecOptions } from "../options.ts";
import { changeNames } from "../project/items.ts";
import { openProject } from "../project/project.ts";
import { changeChosenBy, exists, projectOf } from "./active-change.ts";
import { feedbackBlocks, recheck } from "./feedback.ts";
import { type Memory, recall } from "./memory.ts";

export async function observe(context: Context<OpenspecOptions>): Promise<void> {
  const { kind, succeeded } = context.event;
  // An agent's first event comes here whatever the filter says, and a call that has not run has touched nothing.
  if (kind === "before-tool" || succeeded === false) return;
  const memory = recall(context);
  const active = await changeChosenBy(context, memory.active);
  const next: Memory = { ...memory, invalid: await recheck(context, memory.invalid), ...(active ? { active } : {}) };
  if (JSON.stringify(next) !== JSON.stringify(memory)) context.state.conversation.set(next);
}

export async function blocks(context: Context<OpenspecOptions>): Promise<Block[]> {
  const { active, invalid } = recall(context);
  const chosen = exists(active) ? active : undefined;
  const project = chosen ? openProject(chosen.root, context.cacheDirectory) : await projectOf(context);
  if (project && !context.dryRun) for (const note of await recoverIfInterrupted(project)) context.report(note);
  const names = chosen ? [chosen.name] : project ? changeNames(project) : [];
  if (!project || !names[0]) return feedbackBlocks(invalid);
  const { changeBlock, choiceBlock } = await import("./change-block.ts");
  const block =
    names.length > 1 ? choiceBlock(project, names) : await changeBlock(project, names[0], () => context.cli());
  return [block, ...feedbackBlocks(invalid)];
}
