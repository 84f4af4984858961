import { resolve } from "node:path";
import { type Action, type FullContext, oneLine, type Program, type Verdict } from "@cuecard/core";
import { commandWords, isAllowed, isFileTool } from "./allowed.ts";
import type { Mode } from "./mode.ts";
import type { PlanModeOptions } from "./options.ts";
import { planFileTest } from "./plan-files.ts";

export function judge(action: Action, context: FullContext<PlanModeOptions>, mode: Mode): Verdict | undefined {
  const change = knownChange(action, context);
  if (change) {
    return { decision: "deny", reason: `Plan mode is on, and ${change}. Present your plan and wait for the user.` };
  }
  // In its own plan mode, the host has its own answer for what is not known.
  const doubt = mode === "command" ? unknownPart(action, context) : undefined;
  if (!doubt) return undefined;
  const reason = `Plan mode is on, and cuecard cannot tell whether ${doubt} changes anything. The user can list it under plan-mode's allow.`;
  return { decision: "ask", reason, paths: [] };
}

function knownChange(action: Action, context: FullContext<PlanModeOptions>): string | undefined {
  if (action.effect !== "changes" && action.writes.length === 0) return undefined;
  const { root, cwd, options, event } = context;
  const isInPlans = planFileTest(context);
  const isPlanFile = (path: string): boolean => isInPlans(resolve(root, path));
  const written = action.writes.find((path) => !isPlanFile(path));
  if (written !== undefined) return `this would write ${oneLine(written, 200)}`;

  // A target that is not known, such as `plans/$(date +%F).md`, is among the mentions.
  const mentions = action.mentions ?? [];
  const changing = action.programs?.filter(({ effect }) => effect === "changes") ?? [];
  const namesPlan = ({ argv }: Program): boolean =>
    argv.slice(1).some((word) => isInPlans(resolve(cwd, word.replace(/^~(?=\/)/, context.env.HOME ?? "~"))));
  const onlyWritesPlans = (program: Program): boolean =>
    isFileTool(program) && mentions.every(isPlanFile) && (action.writes.length > 0 || namesPlan(program));
  const culprit = changing.find((program) => !isAllowed(program, options.allow) && !onlyWritesPlans(program));
  if (culprit) return `${quoted(commandWords(culprit))} makes changes`;
  // What is left is a tool that names no path, or a redirection.
  if (changing.length > 0 || options.allow.includes(event.tool ?? "")) return undefined;
  return action.writes.length + mentions.length > 0 && mentions.every(isPlanFile) ? undefined : "this makes changes";
}

function unknownPart(action: Action, { options, event }: FullContext<PlanModeOptions>): string | undefined {
  const programs = action.programs ?? [];
  const unknown = programs.filter(({ effect }) => effect === "unknown");
  const program = unknown.find((each) => !isAllowed(each, options.allow));
  if (program) return quoted(commandWords(program));
  const isAccountedFor = unknown.length > 0 || programs.some(({ invokes }) => invokes);
  if (action.effect !== "unknown" || isAccountedFor) return undefined;
  if (action.command !== undefined) return "this command";
  return options.allow.includes(event.tool ?? "") ? undefined : `the tool ${oneLine(event.tool ?? "in use", 80)}`;
}

function quoted(argv: string[]): string {
  return `\`${oneLine(argv.slice(0, 3).join(" "), 80)}\``;
}
