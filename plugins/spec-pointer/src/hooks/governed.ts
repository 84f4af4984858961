import { isAbsolute } from "node:path";
import type { Event } from "@cuecard/core";
import type { HookContext } from "../settings.ts";
import { loadIndex } from "../specs/load-index.ts";
import { isInFixedPlace } from "../specs/places.ts";
import { findOwners, isSpecFile, type Owner, type Spec, type SpecIndex } from "../specs/spec-index.ts";
import { governedBy } from "../wording.ts";
import { renderSectionHint } from "./section-hint.ts";
import { spexcodeHookFile } from "./spexcode.ts";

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

export const getClosestOwner = ({ owners }: Governed): Spec => owners[0] as Spec;

/** The governed files that are not `isGuided`, one for each spec. None where SpexCode's own hooks tell of them. */
export function selectUnguided(
  files: Governed[],
  { root, host }: HookContext,
  isGuided: (owners: Owner[]) => boolean,
): Governed[] {
  const bySpec = new Map<string, Governed>();
  for (const file of files) {
    if (file.owners.length === 0 || isGuided(file.owners)) continue;
    if (!bySpec.has(getClosestOwner(file).id)) bySpec.set(getClosestOwner(file).id, file);
  }
  return bySpec.size > 0 && spexcodeHookFile(root, host) ? [] : [...bySpec.values()];
}

/** Names a governed file's specs, and the part of the closest one that fits it. */
export async function describeGoverned(root: string, file: Governed): Promise<string> {
  return governedBy(root, file.path, file.owners) + (await renderSectionHint(root, getClosestOwner(file), file.path));
}
