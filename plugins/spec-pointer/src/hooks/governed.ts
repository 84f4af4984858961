import { isAbsolute } from "node:path";
import type { Event } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { keepOwners } from "../specs/freshness.ts";
import { loadIndex, storedIndex } from "../specs/load-index.ts";
import { isInFixedPlace } from "../specs/places.ts";
import { isSpecFile, type Owner, ownersOf, type SpecIndex } from "../specs/spec-index.ts";

export interface Governed {
  path: string;
  owners: Owner[];
}

// By event, so that one event checks the specs once and a long-lived process keeps nothing.
const indexes = new WeakMap<Event, { stored: SpecIndex | undefined; fresh?: Promise<SpecIndex> }>();

function indexesOf(context: HookContext): NonNullable<ReturnType<typeof indexes.get>> {
  const loaded = indexes.get(context.event) ?? { stored: storedIndex(context) };
  indexes.set(context.event, loaded);
  return loaded;
}

/** The index, as fresh as this event needs it. */
export function indexFor(context: HookContext): Promise<SpecIndex> {
  const { kind, action } = context.event;
  const about = action && codePaths(kind === "before-tool" ? action.reads : action.writes);
  const loaded = indexesOf(context);
  loaded.fresh ??= loadIndex(context, about, loaded.stored);
  return loaded.fresh;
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

/**
 * The governed files among `paths` that are not `isGuided`. An agent mostly reads under specs that it has met, and
 * then only those specs need to be checked.
 */
export async function unguidedAmong(
  context: HookContext,
  paths: string[],
  isGuided: (owners: Owner[]) => boolean,
): Promise<Governed[]> {
  if (paths.length === 0) return [];
  const { stored } = indexesOf(context);
  const wereGuided = stored && paths.every((path) => isGuided(ownersOf(stored, path)));
  if (wereGuided && keepOwners(stored, context.root, paths)) return [];
  return (await withOwners(context, paths)).filter(({ owners }) => owners.length > 0 && !isGuided(owners));
}
