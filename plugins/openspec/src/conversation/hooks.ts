import { type Block, diagnosticOf, type FullContext, MAIN_AGENT } from "@cuecard/core";
import { recoverIfInterrupted } from "../archive/recover.ts";
import type { OpenspecOptions } from "../options.ts";
import { changeNames } from "../project/items.ts";
import { openProject, type Project } from "../project/project.ts";
import { changeChosenBy, exists, findProject } from "./active-change.ts";
import { changeBlock, choiceBlock } from "./change-block.ts";
import { feedbackBlocks, recheck } from "./feedback.ts";
import { type Memory, recall } from "./memory.ts";

/** Well inside the two seconds that a hook has. */
const LOCK_WAIT_MS = 300;

/** Notes which change the event makes the active one, and checks the specs that it wrote. */
export async function observe(context: FullContext<OpenspecOptions>): Promise<void> {
  const { kind, succeeded } = context.event;
  // An agent's first event comes here whatever its kind, and a call that has not run has touched nothing.
  if (kind === "before-tool" || succeeded === false) return;
  const memory = recall(context);
  const active = (await changeChosenBy(context, memory.active)) ?? memory.active;
  const invalid = await recheck(context, memory.invalid);
  context.state.conversation.set({ ...memory, invalid, active });
}

/** The disk is looked at on every event, so an edit made outside the conversation counts at once. */
export async function readBlocks(context: FullContext<OpenspecOptions>): Promise<Block[]> {
  const { active, invalid } = recall(context);
  const block = await readChangeBlock(context, exists(active) ? active : undefined);
  const feedback = feedbackBlocks(invalid, context.event.agent);
  return block ? [block, ...feedback] : feedback;
}

async function readChangeBlock(
  context: FullContext<OpenspecOptions>,
  chosen: Memory["active"],
): Promise<Block | undefined> {
  // A subagent has no use for a change that its conversation is not working on.
  if (!chosen && context.event.agent !== MAIN_AGENT) return undefined;
  const project = chosen ? openProject(chosen.root, context.env, context.cacheDirectory) : await findProject(context);
  if (!project) return undefined;
  if (!context.dryRun) await recover(context, project);
  const names = chosen ? [chosen.name] : changeNames(project);
  if (names.length > 1) return choiceBlock(project, names);
  const [name] = names;
  if (name === undefined) return undefined;
  return changeBlock(project, name, { isNamed: chosen?.firm === true, cli: () => context.cli() });
}

async function recover(context: FullContext<OpenspecOptions>, project: Project): Promise<void> {
  try {
    for (const note of await recoverIfInterrupted(project, LOCK_WAIT_MS)) context.report(note);
  } catch (error) {
    const diagnostic = diagnosticOf(error, "archive_error");
    // The archive may still be running. If it is not, a later event takes its lock over.
    if (diagnostic.code !== "state_busy") context.report(diagnostic);
  }
}
