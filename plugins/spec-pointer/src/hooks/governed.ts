import { isAbsolute } from "node:path";
import type { Event } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { loadIndex } from "../specs/load-index.ts";
import { isInFixedPlace } from "../specs/places.ts";
import { findOwners, isSpecFile, type Owner, type SpecIndex } from "../specs/spec-index.ts";

export interface Governed {
  path: string;
  owners: Owner[];
}

const indexes = new WeakMap<Event, Promise<SpecIndex>>();

/** The index. The hooks of one event share it, so the specs are checked once an event. */
export function loadEventIndex(context: HookContext): Promise<SpecIndex> {
  const index = indexes.get(context.event) ?? loadIndex(context);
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
  const index = await loadEventIndex(context);
  return paths.filter((path) => !isSpecFile(index, path)).map((path) => ({ path, owners: findOwners(index, path) }));
}
