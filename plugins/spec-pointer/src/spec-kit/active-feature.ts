import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { isRecord } from "@cuecard/core";
import { findWorktree, readBranch } from "@cuecard/files";
import type { FeatureMemory } from "../hooks/memory.ts";
import type { HookContext } from "../settings.ts";
import { findFeatureName, tidyPath } from "../specs/places.ts";
import { linkedIds } from "../specs/spec-index.ts";
import { readTextOrNothing } from "../specs/spec-text.ts";
import { renderFeature } from "./render-feature.ts";

const NUMBER = /^(\d{8}-\d{6}|\d+)-/;

/** Works out which feature is active after this event, and what to say of it. Undefined when none is. */
export function refreshFeature(context: HookContext, before: FeatureMemory | undefined): FeatureMemory | undefined {
  const folders = listFeatures(context.root);
  if (folders.length === 0) return undefined;
  const selected = findSelected(context, folders);
  // A switch of branch, or a new feature, is newer than what the conversation named before it.
  const earlier = before?.selected === selected ? folders.find((folder) => folder === before?.named) : undefined;
  const named = findNamed(context, folders) ?? earlier;
  const active = named ?? selected ?? (folders.length === 1 ? folders[0] : undefined);
  if (!active) return undefined;
  return { named, selected, text: renderFeature(context.root, active, named !== undefined) };
}

function listFeatures(root: string): string[] {
  return ["specs", ".specify/specs"].flatMap((place) => {
    try {
      const directories = readdirSync(`${root}/${place}`, { withFileTypes: true }).filter((each) => each.isDirectory());
      return directories.map(({ name }) => `${place}/${name}`).filter((folder) => findFeatureName(`${folder}/`));
    } catch {
      return [];
    }
  });
}

/** The feature that this event's prompt names, or that its call wrote to. */
function findNamed({ event }: HookContext, folders: string[]): string | undefined {
  const prompt = event.typed === false ? "" : (event.prompt ?? "").toLowerCase();
  const words = new Set(prompt.match(/[\p{L}\p{N}_-]+/gu));
  const links = linkedIds(prompt);
  const writes = event.succeeded === false ? [] : (event.action?.writes ?? []);
  return folders.findLast((folder) => {
    const name = posix.basename(folder).toLowerCase();
    const isWritten = writes.some((path) => path.startsWith(`${folder}/`));
    return isWritten || words.has(name) || links.includes(name.replace(NUMBER, ""));
  });
}

/** The feature that Spec Kit's own scripts would work on. They match a branch to a folder by its number. */
function findSelected({ root, env }: HookContext, folders: string[]): string | undefined {
  const worktree = findWorktree(root);
  const choices = [
    env.SPECIFY_FEATURE_DIRECTORY,
    readPinned(root),
    env.SPECIFY_FEATURE,
    worktree && readBranch(worktree),
  ];
  for (const choice of choices) {
    const name = posix.basename(tidyPath(choice ?? ""));
    const number = NUMBER.exec(name)?.[0];
    const numbered = folders.filter((folder) => number && posix.basename(folder).startsWith(number));
    const found = numbered.length === 1 ? numbered[0] : numbered.find((folder) => posix.basename(folder) === name);
    if (found) return found;
  }
  return undefined;
}

function readPinned(root: string): string | undefined {
  try {
    const pinned: unknown = JSON.parse(readTextOrNothing(root, ".specify/feature.json"));
    return isRecord(pinned) && typeof pinned.feature_directory === "string" ? pinned.feature_directory : undefined;
  } catch {
    // The file is Spec Kit's, which also passes over one that it cannot parse.
    return undefined;
  }
}
