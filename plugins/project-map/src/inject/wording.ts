import { oneLine, shellQuote } from "@cuecard/core";
import { hasParsers, PARSER_FIX } from "../parse/parser-package.ts";
import { amend, type ContextState, type MapContext } from "./state.ts";

const MAX_PATHS_NAMED = 5;

export const FOREIGN_NOTE = "Written outside cuecard, and not checked against the code.";
export const UNCHECKED_NOTE = "May be stale: not checked against the code in this worktree.";
export const CHECKOUT_NOTE = "May be stale: git has checked out other commits since it was made.";

export function staleNote(paths: string[]): string {
  const more = paths.length > MAX_PATHS_NAMED ? ` and ${paths.length - MAX_PATHS_NAMED} more` : "";
  return `Stale: ${oneLine(paths.slice(0, MAX_PATHS_NAMED).join(", "), 400)}${more} changed since it was made.`;
}

/** Undefined where the agent has no way to make a map. */
export function noMapText(context: MapContext): string | undefined {
  if (!canParse(context)) return undefined;
  if (context.hasTools()) return "The tool project_map_init builds one.";
  const cli = context.cli();
  return cli && `\`${cli} map init\` builds one.`;
}

/** Says that the root pair is not the whole map, and how to get the rest. */
export function moreText(context: MapContext, pairFile: string): string {
  const start = `Partial: the top of ${context.root}.`;
  const byFile = `${start} Each directory has a pair like ${pairFile}`;
  // A search begins by parsing what has changed.
  if (!canParse(context)) return byFile;
  if (context.hasTools()) return `${start} The tool project_map_context finds the files for a task.`;
  const cli = context.cli();
  if (cli)
    return `${start} \`${cli} map context QUERY\` finds the files for a task; \`map show DIR\` maps a directory.`;
  return byFile;
}

export function hintText(context: MapContext, hasMap: boolean): string {
  const cli = context.cli() ?? "cuecard";
  if (hasMap) return `The agent is given the project map. \`${cli} map status\` says whether it is up to date.`;
  return canParse(context)
    ? `There is no project map yet. Run \`${cli} map init\` to give the agent one.`
    : "There is no project map, and this runtime cannot make one. Commit one made with `location: tree`.";
}

/** Ends a pair that was cut, and says how to get all of it. */
export function restText(context: MapContext, directory: string, pairFile: string): string {
  const cli = context.cli();
  return cli ? `Partial. For all: \`${cli} map show ${shellQuote(directory)}\`` : `Partial. For all, read ${pairFile}`;
}

/** For a runtime that cannot update the map by itself. */
export function staleFix(context: MapContext): string {
  return canParse(context) ? "It is updated by the next search, or by any of the map's commands." : PARSER_FIX;
}

/** Looked up once a context, since every event asks. */
export function canParse({ state }: MapContext): boolean {
  const known = state.context.get<ContextState>()?.hasParsers;
  if (known !== undefined) return known;
  const found = hasParsers();
  amend<ContextState>(state.context, { hasParsers: found });
  return found;
}
