import { resolve } from "node:path";
import { type Action, patchedFiles } from "@cuecard/core";
import { type Fields, pathsOf, textOf } from "../shared/fields.ts";

const HARMLESS = [
  "todowrite",
  "todoread",
  "task",
  "question",
  "skill",
  "webfetch",
  "websearch",
  "plan_enter",
  "plan_exit",
];

function actionOf(tool: string, args: Fields): Partial<Action> {
  switch (tool) {
    case "read":
      return { reads: pathsOf(args.filePath) };
    case "write":
    case "edit":
    case "multiedit":
      return { writes: pathsOf(args.filePath), effect: "changes" };
    case "apply_patch":
      return { ...patchedFiles(textOf(args.patchText) ?? ""), effect: "changes" };
    case "bash":
      return { command: textOf(args.command) ?? "" };
    case "grep":
    case "glob":
    case "list":
      return { searches: [textOf(args.path) || "."] };
    default:
      return { effect: HARMLESS.includes(tool) ? "none" : "unknown" };
  }
}

export function callOf(
  tool: string,
  args: Fields,
  directory: string,
): { tool: string; action: Partial<Action>; cwd: string } {
  return { tool, action: actionOf(tool, args), cwd: resolve(directory, ...pathsOf(tool === "bash" && args.workdir)) };
}
