import { randomUUID } from "node:crypto";
import type { Argument, CommandResult, FullCommand, FullCommandContext } from "@cuecard/core";
import { type CloneSwitch, isActive, type WorktreeSwitch } from "./mode.ts";
import type { PlanModeOptions } from "./options.ts";

const ALL: Argument = { name: "all", type: "boolean", description: "In every worktree of the clone, later ones too." };

function report(active: boolean, all = false): CommandResult {
  const where = all ? "every worktree" : "this worktree";
  const text = active
    ? `Plan mode is on in ${where}: agents may look, and may not make changes. \`cuecard plan off${all ? " --all" : ""}\` ends it.`
    : `Plan mode is off in ${where}.`;
  return { data: { active, ...(all && { all }) }, text };
}

/** The report on this worktree, which also tells of a `plan on --all` that holds in the others. */
function reportHere(active: boolean, shared: CloneSwitch | undefined): CommandResult {
  const result = report(active);
  if (!shared?.active) return result;
  return {
    ...result,
    text: `${result.text}\n\`plan on --all\` holds in the others. \`cuecard plan off --all\` ends that.`,
  };
}

const readShared = (context: FullCommandContext<PlanModeOptions>): Promise<CloneSwitch | undefined> =>
  context.transactClone((clone) => clone.get<CloneSwitch>());

function turn(active: boolean): FullCommand<PlanModeOptions>["run"] {
  return async ({ all }, context) => {
    if (all) {
      await context.transactClone((clone) => clone.set({ active, id: randomUUID() } satisfies CloneSwitch));
      return report(active, true);
    }
    const shared = await readShared(context);
    await context.transact((worktree) => {
      if (isActive(worktree.get(), shared) === active) return;
      worktree.set(active || shared ? ({ active, after: shared?.id } satisfies WorktreeSwitch) : undefined);
    });
    return reportHere(active, shared);
  };
}

export const commands: FullCommand<PlanModeOptions>[] = [
  {
    path: ["plan", "on"],
    description: "Put every agent in this worktree in plan mode, running ones too.",
    arguments: [ALL],
    examples: [
      ["Have agents plan before they edit", "cuecard plan on"],
      ["Stop the edits in every worktree", "cuecard plan on --all"],
    ],
    access: "cli",
    effect: "none",
    run: turn(true),
  },
  {
    path: ["plan", "off"],
    description: "End the plan mode that `plan on` began. Only the user may.",
    arguments: [ALL],
    examples: [["Let the work begin", "cuecard plan off"]],
    access: "user",
    effect: "none",
    run: turn(false),
  },
  {
    path: ["plan", "status"],
    description: "Say whether `plan on` holds in this worktree.",
    examples: [["Check from a script", "cuecard plan status --json"]],
    access: "cli",
    effect: "none",
    async run(_input, context) {
      const shared = await readShared(context);
      return reportHere(await context.transact((worktree) => isActive(worktree.get(), shared)), shared);
    },
  },
];
