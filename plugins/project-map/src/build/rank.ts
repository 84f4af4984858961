import type { Dependencies, FileFacts } from "../parse/facts.ts";
import { isAside, isTest } from "../parse/languages.ts";
import { parentOf } from "../paths.ts";
import type { Edit } from "./changes.ts";
import { countReferences } from "./references.ts";

const NO_DEPENDENCIES: Dependencies = { inside: [], outside: [] };

export interface RankedFile {
  facts: FileFacts;
  directory: string;
  /** 1 for the product's own code; less for tests, examples and files that are not code. */
  standing: number;
  dependencies: Dependencies;
  references: number[];
  score: number;
}

/** Scores each file by the imports of it, and the mentions of its names, in other files. */
export function rank(mapped: FileFacts[], edits: Edit[] | undefined): RankedFile[] {
  const files = mapped.map(
    (facts): RankedFile => ({
      facts,
      directory: parentOf(facts.path),
      standing: standingOf(facts),
      dependencies: facts.dependencies ?? NO_DEPENDENCIES,
      references: facts.references?.slice() ?? [],
      score: 0,
    }),
  );
  countReferences(files, edits);
  const imported = new Map<string, number>();
  for (const { dependencies, standing } of files) {
    for (const path of dependencies.inside) imported.set(path, (imported.get(path) ?? 0) + standing);
  }
  for (const file of files) {
    // The root of each count, so that many used names outweigh one that is used everywhere.
    const used = file.references.reduce((sum, count) => sum + Math.sqrt(count), 0);
    file.score = file.standing * (1 + (imported.get(file.facts.path) ?? 0) + used);
  }
  return files;
}

/** Puts the ranking among the facts, to be stored, and gives the paths where it has changed. */
export function keepRanking(files: RankedFile[]): string[] {
  const moved = files.filter(
    ({ facts, references, score }) =>
      score !== facts.score || references.some((count, index) => count !== facts.references?.[index]),
  );
  for (const { facts, references, score } of moved)
    Object.assign(facts, { score }, references.length > 0 && { references });
  return moved.map(({ facts }) => facts.path);
}

function standingOf({ path, definitions }: FileFacts): number {
  if (!definitions) return 0.05;
  return isTest(path) || isAside(path) ? 0.1 : 1;
}
