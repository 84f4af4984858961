import { type Block, type Context, diagnosticOf } from "@cuecard/core";
import { recoverIfInterrupted } from "../archive/recover.ts";
import type { OpenspecOptions } from "../options.ts";
import { changeNames } from "../project/items.ts";
import { openProject, type Project } from "../project/project.ts";
import { changeChosenBy, exists, projectOf } from "./active-change.ts";
import { feedbackBlocks, recheck } from "./feedback.ts";
import { type Memory, recall } from "./memory.ts";

/** Well inside the two seconds that a hook has. */
const LOCK_WAIT_MS = 300;

/** Reads the blocks from the disk again, and keeps them for `unaffectedBlocks`. */
export async function refresh(context: Context<OpenspecOptions>): Promise<Block[]> {
  await observe(context);
  const blocks = await readBlocks(context);
  context.state.context.set(blocks);
  return blocks;
}

async function observe(context: Context<OpenspecOptions>): Promise<void> {
  const { kind, succeeded } = context.event;
  // An agent's first event comes here whatever its kind, and a call that has not run has touched nothing.
  if (kind === "before-tool" || succeeded === false) return;
  const memory = recall(context);
  const active = await changeChosenBy(context, memory.active);
  const next: Memory = { ...memory, invalid: await recheck(context, memory.invalid), ...(active ? { active } : {}) };
  if (JSON.stringify(next) !== JSON.stringify(memory)) context.state.conversation.set(next);
}

async function readBlocks(context: Context<OpenspecOptions>): Promise<Block[]> {
  const { active, invalid } = recall(context);
  const chosen = exists(active) ? active : undefined;
  const project = chosen ? openProject(chosen.root, context.cacheDirectory) : await projectOf(context);
  if (project && !context.dryRun) await recover(context, project);
  const names = chosen ? [chosen.name] : project ? changeNames(project) : [];
  if (!project || !names[0]) return feedbackBlocks(invalid);
  const { changeBlock, choiceBlock } = await import("./change-block.ts");
  const block =
    names.length > 1 ? choiceBlock(project, names) : await changeBlock(project, names[0], () => context.cli());
  return [block, ...feedbackBlocks(invalid)];
}

async function recover(context: Context<OpenspecOptions>, project: Project): Promise<void> {
  try {
    for (const note of await recoverIfInterrupted(project, LOCK_WAIT_MS)) context.report(note);
  } catch (error) {
    const diagnostic = diagnosticOf(error, "archive_error");
    // The archive may still be running. If it is not, a later refresh takes its lock over.
    if (diagnostic.code !== "state_busy") context.report(diagnostic);
  }
}
