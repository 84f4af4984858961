import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { isMarkdown, isTextOf } from "../specs/places.ts";
import type { Spec } from "../specs/spec-index.ts";

export const ARCHIVE = "openspec/changes/archive";

/** A text that speaks for some specs, which are given by the paths of their main files. */
export interface SpecText {
  path: string;
  specs: string[];
  weight: number;
}

export interface Texts {
  texts: SpecText[];
  /** The specs that a change to a file or a folder is a change of, by the key that `findHistoryKey` gives. */
  specsByKey: Record<string, string[]>;
}

/** The texts that say what to build. Research notes and the like also name much code that they only look at. */
const PRIMARY_TEXT = /^(spec|proposal|requirements|bugfix|design|plan|tasks)\.md$/i;
const SECONDARY_WEIGHT = 0.5;

/** Lists the specs' own texts, and the archived OpenSpec changes that shaped them. */
export function listTexts(root: string, specs: Spec[], track: (path: string) => unknown): Texts {
  const list = (directory: string): string[] => {
    track(directory);
    try {
      return readdirSync(`${root}/${directory}`).sort();
    } catch {
      return [];
    }
  };
  const texts: SpecText[] = [];
  const addFolder = (folder: string, owners: string[]): void => {
    for (const name of list(folder).filter(isMarkdown)) {
      const weight = (PRIMARY_TEXT.test(name) ? 1 : SECONDARY_WEIGHT) / Math.sqrt(owners.length);
      texts.push({ path: `${folder}/${name}`, specs: owners, weight });
    }
  };

  const specsByKey: Texts["specsByKey"] = {};
  for (const { path } of specs) {
    const folder = posix.dirname(path);
    // The cache can watch a path only if the directory that holds it is tracked too.
    for (let above = folder; above !== "."; above = posix.dirname(above)) track(above);
    specsByKey[findHistoryKey(path)] = [path];
    if (isTextOf(path, `${folder}/plan.md`)) addFolder(folder, [path]);
    else texts.push({ path, specs: [path], weight: 1 });
  }

  const byFolder = new Map(specs.map(({ path }) => [posix.dirname(path), path]));
  const findCapabilities = (deltas: string, capability: string, depth: number): string[] => {
    const names = list(posix.join(deltas, capability));
    const own = names.some(isMarkdown) ? (byFolder.get(`openspec/specs/${capability}`) ?? []) : [];
    const below = depth < 3 ? names.filter((name) => !name.includes(".")) : [];
    return [own, ...below.map((name) => findCapabilities(deltas, posix.join(capability, name), depth + 1))].flat();
  };
  for (const name of list(ARCHIVE)) {
    const capabilities = findCapabilities(`${ARCHIVE}/${name}/specs`, "", 0);
    if (capabilities.length === 0) continue;
    addFolder(`${ARCHIVE}/${name}`, capabilities);
    specsByKey[findHistoryKey(`${ARCHIVE}/${name}/`)] ??= capabilities;
  }
  return { texts, specsByKey };
}

/** What history knows a spec's file by: its folder where the spec is a folder, with a change's name before archiving. */
export function findHistoryKey(path: string): string {
  const unarchived = path.replace(/^(openspec\/changes\/)archive\/(\d{4}-\d\d-\d\d-)?/, "$1");
  return /^(openspec\/changes|(\.kiro\/|\.specify\/)?specs)\/[^/]+\//.exec(unarchived)?.[0] ?? path;
}
