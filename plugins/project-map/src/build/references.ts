import { hashName, isDistinctive } from "../names.ts";
import type { FileFacts } from "../parse/facts.ts";
import { unpackNumbers } from "../parse/mentions.ts";
import type { Edit } from "./changes.ts";
import type { RankedFile } from "./rank.ts";

/** A name defined in more places than this says nothing about which one is meant. */
const MAX_DEFINERS = 12;

/** One place where a name is defined, in a chain of all the places. */
interface Definer {
  file: RankedFile;
  index: number;
  /** What a mention is worth in a file that is known to use the definer, and in any other. */
  linked: number;
  unlinked: number;
  next: Definer | undefined;
  /** Of the chain from here on. */
  count: number;
}

/** Fills in each file's `references`. Given `edits`, it counts again only the names that they can have moved. */
export function countReferences(files: RankedFile[], edits: Edit[] | undefined): void {
  const due = edits && new Set(edits.flatMap(namesTouchedBy));
  if (due?.size === 0) return;
  const definers = indexDefiners(files, (hash) => due?.has(hash) ?? true);
  for (const file of files) if (file.facts.mentions) countMentions(file, unpackNumbers(file.facts.mentions), definers);
}

function namesTouchedBy({ before, after }: Edit): number[] {
  const defined = [before, after].flatMap(({ definitions = [] }) => definitions.map(({ name }) => hashName(name)));
  const mentionsOf = ({ mentions = "" }: FileFacts): Set<number> => new Set(unpackNumbers(mentions));
  const [earlier, later] = [mentionsOf(before), mentionsOf(after)];
  // What a mention is worth depends on what its file imports.
  const isRelinked = String(before.dependencies?.inside) !== String(after.dependencies?.inside);
  return [...defined, ...[...earlier, ...later].filter((hash) => isRelinked || earlier.has(hash) !== later.has(hash))];
}

function indexDefiners(files: RankedFile[], isDue: (hash: number) => boolean): Map<number, Definer> {
  const definers = new Map<number, Definer>();
  for (const file of files) {
    file.facts.definitions?.forEach(({ name, owner, hidden }, index) => {
      const hash = hashName(name);
      if (!isDue(hash)) return;
      file.references[index] = 0;
      if (hidden) return;
      const next = definers.get(hash);
      if (next && (next.count > MAX_DEFINERS || next.file === file)) return;
      // A plain word such as `get` is as likely to be anyone's method, or a word in a comment.
      const isPlain = !isDistinctive(name);
      const linked = isPlain ? (owner ? 0.1 : 0.7) : 1;
      const unlinked = isPlain ? 0 : owner ? 0.1 : 0.5;
      definers.set(hash, { file, index, linked, unlinked, next, count: (next?.count ?? 0) + 1 });
    });
  }
  return definers;
}

function countMentions(file: RankedFile, mentions: Uint32Array, definers: Map<number, Definer>): void {
  let used: Set<string> | undefined;
  for (let position = 0; position < mentions.length; position++) {
    const first = definers.get(mentions[position] ?? 0);
    if (!first || first.count > MAX_DEFINERS) continue;
    used ??= new Set(file.dependencies.inside);
    credit(first, file, used);
  }
}

/** Shares one mention among those that define the name, unless the file that has it is one of them. */
function credit(first: Definer, file: RankedFile, used: Set<string>): void {
  for (let each: Definer | undefined = first; each; each = each.next) if (each.file === file) return;
  for (let each: Definer | undefined = first; each; each = each.next) {
    const { file: target, index, linked, unlinked } = each;
    const isImported = used.has(target.facts.path) || used.has(target.directory);
    const nearby = target.directory === file.directory ? Math.max(unlinked, linked / 2) : unlinked;
    const worth = isImported ? linked : nearby / first.count;
    // In thousandths, which are short to store.
    const sum = (target.references[index] ?? 0) + worth * file.standing;
    target.references[index] = Math.round(sum * 1000) / 1000;
  }
}
