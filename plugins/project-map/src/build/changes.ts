import { hashName, mixIn, NAME_HASH_SEED } from "../names.ts";
import type { FileFacts } from "../parse/facts.ts";
import { inspect } from "../parse/fingerprint.ts";
import { absolute, type Layout } from "../store/layout.ts";
import type { Directory } from "./directories.ts";
import type { RankedFile } from "./rank.ts";
import type { Survey } from "./survey.ts";

export interface Edit {
  before: FileFacts;
  after: FileFacts;
}

/** The changes as edits, unless a file came, went or changed its kind, which can move where any import leads. */
export function editsInPlace({ added, removed, outdated }: Survey, read: FileFacts[]): Edit[] | undefined {
  if (added.length > 0 || removed.length > 0) return undefined;
  const earlier = new Map(outdated.map((facts) => [facts.path, facts]));
  const kindOf = (facts: FileFacts): string => `${facts.skipped} ${facts.packageName} ${Boolean(facts.definitions)}`;
  const edits = read.flatMap((after) => {
    const before = earlier.get(after.path);
    return before && kindOf(before) === kindOf(after) ? { before, after } : [];
  });
  return edits.length === read.length ? edits : undefined;
}

/** For each directory, a hash of all that its pair and its record are made from, in it and below it. */
export function hashInputs(layout: Layout, directories: Directory[]): Map<string, number> {
  const hashes = new Map<string, number>();
  for (const { path, files, children } of directories.toReversed()) {
    let hash = mixInNumber(NAME_HASH_SEED, inspect(absolute(layout.root, path))?.ctimeMs ?? 0);
    for (const file of files) hash = mixInFile(hash, file);
    for (const child of children) hash = mixIn(hash, hashes.get(child.path) ?? 0);
    hashes.set(path, hash);
  }
  return hashes;
}

function mixInFile(start: number, { facts, dependencies, references, score }: RankedFile): number {
  let hash = mixInNumber(mixIn(mixIn(start, hashName(facts.path)), hashName(facts.stamp)), score);
  for (const count of references) hash = mixInNumber(hash, count);
  for (const path of dependencies.inside) hash = mixIn(hash, hashName(path));
  return mixIn(hash, dependencies.outside.length);
}

const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);

function mixInNumber(hash: number, value: number): number {
  float[0] = value;
  return mixIn(mixIn(hash ^ (hash >>> 15), halves[0] ?? 0), halves[1] ?? 0);
}
