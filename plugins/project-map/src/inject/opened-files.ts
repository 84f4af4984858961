import { hashText } from "@cuecard/core";
import { isOutsideRoot } from "../paths.ts";
import { amend, type ContextState, type MapContext } from "./state.ts";

/** Every event loads the state, so only the latest files are kept. */
const MAX_KNOWN = 300;

/** Remembers the files that the agent has read or changed, so that no search hit points it to one of them. */
export function noteOpenedFiles(context: MapContext): void {
  const { kind, action, succeeded } = context.event;
  if (kind !== "after-tool" || !action || succeeded === false || context.options.mode === "advisory") return;
  const paths = [...action.reads, ...action.writes].filter((path) => !isOutsideRoot(path));
  if (paths.length > 0) noteKnown(context, paths.slice(0, MAX_KNOWN));
}

export function noteKnown({ state }: MapContext, paths: string[]): void {
  const known = new Set([...(state.context.get<ContextState>()?.known ?? []), ...paths.map(hashText)]);
  amend<ContextState>(state.context, { known: [...known].slice(-MAX_KNOWN) });
}

/** Tells whether the agent has opened a file in this context, or has been pointed to it. */
export function createKnownCheck({ state }: MapContext): (path: string) => boolean {
  const known = new Set(state.context.get<ContextState>()?.known);
  return (path) => known.has(hashText(path));
}

export function knowsAnyFile({ state }: MapContext): boolean {
  return Boolean(state.context.get<ContextState>()?.known?.length);
}
