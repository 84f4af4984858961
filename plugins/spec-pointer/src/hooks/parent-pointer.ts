import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { type Block, MAIN_AGENT } from "@cuecard/core";
import { findWorktree, PARENT_VARIABLE, readParent, TOLD_VARIABLE } from "@cuecard/files";
import type { HookContext } from "../settings.ts";
import { remember } from "./memory.ts";

/** The line that names the worktree which this work was started from. */
export function parentPointer(context: HookContext): Block[] {
  const { root, env, event, state } = context;
  const named = env[PARENT_VARIABLE];
  if (!named) return [];
  const parent = readParent(resolve(root, named));
  if (!parent) {
    const message = `${PARENT_VARIABLE} is ${named}, which is not a git worktree.`;
    const fix = "Set it to the absolute path of the parent's worktree, or unset it.";
    context.report({ severity: "warning", code: "dispatch_parent_invalid", message, target: PARENT_VARIABLE, fix });
    return [];
  }
  if (realpathSync.native(parent.root) === findWorktree(root)?.root) return [];
  const isDispatchedStart = event.source === "new" && event.agent === MAIN_AGENT && env[TOLD_VARIABLE] === root;
  if (isDispatchedStart) remember(state.context, "inPrompt", ["parent"]);
  return [{ id: "parent", name: "Parent worktree", content: parent.line, priority: "pinned" }];
}
