import type { Action } from "@cuecard/core";
import { commandOfTool, invocationsOf } from "./invocations.ts";
import { spellingsOf } from "./spellings.ts";

export interface Surroundings {
  root: string;
  cwd: string;
  tool: string | undefined;
  /** The command path of each tool that the plugins offer. */
  tools: Record<string, string[]>;
  runtimePaths: string[];
}

/** The action that plugins see: a shell command analysed, and every path in all its spellings. */
export async function resolveAction(input: Partial<Action>, surroundings: Surroundings): Promise<Action> {
  const { root, cwd, tool, tools } = surroundings;
  const isShell = input.command !== undefined && input.effect === undefined;
  const given = isShell ? await analyze(input.command ?? "", cwd) : input;
  const removed = new Set(given.deletes);
  const spell = (paths: string[] = []): string[] => [
    ...new Set(paths.flatMap((path) => spellingsOf(path, root, cwd, !removed.has(path)))),
  ];
  const writes = spell(given.writes);
  const effect = given.effect ?? (writes.length > 0 ? "changes" : "none");
  const action: Action = { ...given, reads: spell(given.reads), writes, searches: spell(given.searches), effect };
  for (const key of ["deletes", "trees", "mentions", "shows", "edits"] as const)
    if (given[key]) action[key] = spell(given[key]);
  if (given.unlistedWrites) {
    action.unlistedWrites = given.unlistedWrites.map((unlisted) => ({ ...unlisted, paths: spell(unlisted.paths) }));
  }

  const command = tool === undefined ? undefined : commandOfTool(tool, tools);
  const invokes = command ? [command] : invocationsOf(action.programs ?? [], surroundings.runtimePaths);
  return invokes.length > 0 ? { ...action, invokes } : action;
}

async function analyze(command: string, cwd: string): Promise<Partial<Action>> {
  const { analyzeCommand } = await import("@cuecard/shell");
  return analyzeCommand(command, { cwd });
}
