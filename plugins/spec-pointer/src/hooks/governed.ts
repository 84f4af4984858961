import { isAbsolute } from "node:path";
import type { Event } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { loadIndex } from "../specs/load-index.ts";
import { isInFixedPlace } from "../specs/places.ts";
import { isSpecFile, type Owner, ownersOf, type SpecIndex } from "../specs/spec-index.ts";

export interface Governed {
  path: string;
  owners: Owner[];
}

// By event, so that one event checks the specs once and a long-lived process keeps nothing.
const indexes = new WeakMap<Event, Promise<SpecIndex>>();

/** The index, as fresh as this event needs it. */
export function indexFor(context: HookContext): Promise<SpecIndex> {
  const { kind, action } = context.event;
  const about = action && codePaths(kind === "before-tool" ? action.reads : action.writes);
  const index = indexes.get(context.event) ?? loadIndex(context, about);
  indexes.set(context.event, index);
  return index;
}

/** The paths that could be a project's code, judged without the index. */
export function codePaths(paths: string[]): string[] {
  return paths.filter((path) => !isAbsolute(path) && !isInFixedPlace(path) && !/^\.(git|cuecard)?(\/|$)/.test(path));
}

/** Each of `paths` that is not itself a spec, with its owners, which may be none. */
export async function withOwners(context: HookContext, paths: string[]): Promise<Governed[]> {
  if (paths.length === 0) return [];
  const index = await indexFor(context);
  return paths.filter((path) => !isSpecFile(index, path)).map((path) => ({ path, owners: ownersOf(index, path) }));
}
