import { type CommandResult, DiagnosticError, type FullCommandContext } from "@cuecard/core";
import { type BuiltMap, buildMap } from "../build/build-map.ts";
import { inspect } from "../disk.ts";
import type { ProjectMapOptions } from "../options.ts";
import { openAtlas } from "../store/atlas.ts";
import { headPath, layoutOf } from "../store/layout.ts";
import { findSiblingMap } from "../store/sibling-map.ts";
import { countOf } from "../text.ts";
import { describe, summarize } from "./summary.ts";

export type MapCommandContext = FullCommandContext<ProjectMapOptions>;

export async function initMap(context: MapCommandContext): Promise<CommandResult> {
  return report(context, await build(context, true));
}

export async function updateMap(context: MapCommandContext): Promise<CommandResult> {
  return report(context, await refresh(context));
}

/** Updates a map that someone has asked for, here or in another worktree. One that is damaged, or of another version, is built again. */
export function refresh(context: MapCommandContext, afresh = false): Promise<BuiltMap> {
  const isAskedFor = inspect(headPath(layoutOf(context))) || openAtlas(context) || findSiblingMap(context.root);
  if (isAskedFor) return build(context, afresh);
  const fix = context.caller === "tool" ? "Call project_map_init first." : "Run: cuecard map init";
  throw new DiagnosticError({ code: "map_missing", message: "This project has no map yet.", fix });
}

function build(context: MapCommandContext, afresh: boolean): Promise<BuiltMap> {
  const { caller, env, options, progress, stateDirectory } = context;
  if (stateDirectory)
    return buildMap({ layout: layoutOf(context), options, env, afresh, isShortLived: caller === "cli", progress });
  throw new DiagnosticError({
    code: "map_unwritable",
    message: "The map is kept in files, and this engine keeps its state in memory.",
    fix: 'Open the engine with state: "files".',
  });
}

function report(context: MapCommandContext, { files, pairFiles, parsed }: BuiltMap): CommandResult {
  const summary = summarize(context, files, pairFiles);
  return { data: { ...summary, parsed }, text: [`Read ${countOf(parsed, "file")}.`, ...describe(summary)].join("\n") };
}
