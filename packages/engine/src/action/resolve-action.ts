import type { Action, Environment, Program } from "@cuecard/core";
import type { DeclaredCommand } from "../config/compiled-config.ts";
import { findEffect, findInvocation, findToolCommand } from "./invocations.ts";
import { mapPaths } from "./map-paths.ts";
import { resolveSpellings } from "./spellings.ts";

export interface Surroundings {
  root: string;
  cwd: string;
  tool: string | undefined;
  env: Environment;
  /** The plugins' commands. */
  commands: DeclaredCommand[];
  runtimePaths: string[];
}

/** The action that plugins see: a shell command analysed, and every path in all its spellings. */
export async function resolveAction(input: Partial<Action>, surroundings: Surroundings): Promise<Action> {
  const { root, cwd, env } = surroundings;
  const isShell = input.command !== undefined && input.effect === undefined;
  const given = isShell ? await analyze(input, cwd, env) : input;
  const removed = new Set(given.deletes);
  const { reads = [], writes = [], searches = [] } = given;
  const effect = given.effect ?? (writes.length > 0 ? "changes" : "none");
  const spell = (path: string): string[] => resolveSpellings(path, { root, cwd, env }, !removed.has(path));
  const action = mapPaths({ ...given, reads, writes, searches, effect }, spell);
  return withInvocations(action, surroundings);
}

/** Adds the cuecard commands that a call runs, with the effects that they declare. */
function withInvocations(action: Action, { tool, commands, runtimePaths }: Surroundings): Action {
  const toolCommand = tool === undefined ? undefined : findToolCommand(tool, commands);
  if (toolCommand) return { ...action, invokes: [toolCommand.path], effect: toolCommand.effect ?? action.effect };

  const programs = (action.programs ?? []).map((program): Program => {
    const invokes = findInvocation(program, runtimePaths);
    return invokes ? { ...program, invokes, effect: findEffect(invokes, commands) } : program;
  });
  const invokes = programs.flatMap((program) => (program.invokes ? [program.invokes] : []));
  if (invokes.length === 0) return action;
  const effect = programs.some((program) => program.effect === "changes") ? "changes" : action.effect;
  return { ...action, programs, invokes, effect };
}

async function analyze(
  { command = "", dialect }: Partial<Action>,
  cwd: string,
  env: Environment,
): Promise<Partial<Action>> {
  const { analyzeOnDemand } = await import("@cuecard/shell/internal");
  return analyzeOnDemand(command, { cwd, env, dialect });
}
