import type { Command, CommandResult } from "@cuecard/core";
import { isTurnedOn } from "./mode.ts";
import type { PlanModeOptions } from "./options.ts";

function report(active: boolean): CommandResult {
  const text = active
    ? "Plan mode is on in this worktree: agents may look, and may not make changes. `cuecard plan off` ends it."
    : "Plan mode is off in this worktree.";
  return { data: { active }, text };
}

function turn(active: boolean): Command<PlanModeOptions>["run"] {
  return async (_input, context) => {
    await context.transact((worktree) => {
      if (isTurnedOn(worktree) !== active) worktree.set(active ? { active } : undefined);
    });
    return report(active);
  };
}

export const commands: Command<PlanModeOptions>[] = [
  {
    path: ["plan", "on"],
    description: "Put every agent in this worktree in plan mode, running ones too.",
    examples: [["Have agents plan before they edit", "cuecard plan on"]],
    access: "cli",
    effect: "none",
    run: turn(true),
  },
  {
    path: ["plan", "off"],
    description: "End the plan mode that `plan on` began. Only the user may.",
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
    run: async (_input, context) => report(await context.transact(isTurnedOn)),
  },
];
