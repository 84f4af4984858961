import { hashName, isDistinctive } from "../names.ts";
import type { Definition, Dependencies, FileFacts } from "../parse/facts.ts";
import { isAside, isTest } from "../parse/languages.ts";
import { unpackNumbers } from "../parse/mentions.ts";
import { parentOf } from "../paths.ts";

/** A name defined in more places than this says nothing about which one is meant. */
const MAX_DEFINERS = 12;
const NO_DEPENDENCIES: Dependencies = { inside: [], outside: [] };

export interface RankedFile {
  facts: FileFacts;
  directory: string;
  /** 1 for the product's own code; less for tests, examples and files that are not code. */
  standing: number;
  dependencies: Dependencies;
  /** How much the rest of the code refers to each of `facts.definitions`. */
  references: number[];
  score: number;
}

interface Definer {
  file: RankedFile;
  index: number;
  /** What a mention is worth in a file that is known to use the definer, and in any other. */
  linked: number;
  unlinked: number;
}

/** Scores each file and definition by the imports of it, and the mentions of its names, in other files. */
export function rank(mapped: FileFacts[]): RankedFile[] {
  const files = mapped.map(
    (facts): RankedFile => ({
      facts,
      directory: parentOf(facts.path),
      standing: standingOf(facts),
      dependencies: facts.dependencies ?? NO_DEPENDENCIES,
      references: facts.definitions?.map(() => 0) ?? [],
      score: 0,
    }),
  );
  const byPath = new Map(files.map((file) => [file.facts.path, file]));
  const definers = indexDefiners(files);
  for (const file of files) {
    for (const path of file.dependencies.inside) {
      const imported = byPath.get(path);
      if (imported) imported.score += file.standing;
    }
    if (file.facts.mentions) countMentions(file, unpackNumbers(file.facts.mentions), definers);
  }
  for (const file of files) {
    // The root of each count, so that many used names outweigh one that is used everywhere.
    const used = file.references.reduce((sum, count) => sum + Math.sqrt(count), 0);
    file.score = file.standing * (1 + file.score + used);
  }
  return files;
}

function standingOf({ path, definitions }: FileFacts): number {
  if (!definitions) return 0.05;
  return isTest(path) || isAside(path) ? 0.1 : 1;
}

function indexDefiners(files: RankedFile[]): Map<number, Definer[]> {
  const definers = new Map<number, Definer[]>();
  for (const file of files) {
    file.facts.definitions?.forEach((definition, index) => {
      if (definition.hidden) return;
      const hash = hashName(definition.name);
      const others = definers.get(hash);
      if (others && (others.length > MAX_DEFINERS || others.at(-1)?.file === file)) return;
      const definer = definerOf(file, definition, index);
      if (others) others.push(definer);
      else definers.set(hash, [definer]);
    });
  }
  return definers;
}

function definerOf(file: RankedFile, { name, owner }: Definition, index: number): Definer {
  // A plain word such as `get` is as likely to be anyone's method, or a word in a comment.
  if (isDistinctive(name)) return { file, index, linked: 1, unlinked: owner ? 0.1 : 0.5 };
  return { file, index, linked: owner ? 0.1 : 0.7, unlinked: 0 };
}

function countMentions(file: RankedFile, mentions: Uint32Array, definers: Map<number, Definer[]>): void {
  const used = new Set(file.dependencies.inside);
  for (let position = 0; position < mentions.length; position++) {
    const candidates = definers.get(mentions[position] ?? 0);
    if (!candidates || candidates.length > MAX_DEFINERS) continue;
    if (candidates.some((definer) => definer.file === file)) continue;
    for (const { file: target, index, linked, unlinked } of candidates) {
      const isImported = used.has(target.facts.path) || used.has(target.directory);
      const nearby = target.directory === file.directory ? Math.max(unlinked, linked / 2) : unlinked;
      const worth = isImported ? linked : nearby / candidates.length;
      target.references[index] = (target.references[index] ?? 0) + worth * file.standing;
    }
  }
}
