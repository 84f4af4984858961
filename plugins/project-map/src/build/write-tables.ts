import { readdirSync, rmSync } from "node:fs";
import { hashText } from "@cuecard/core";
import { isDistinctive } from "../names.ts";
import { inspect, namesIn, stampFrom } from "../parse/fingerprint.ts";
import { nameOf } from "../paths.ts";
import { storedForm } from "../store/facts-store.ts";
import { absolute, type Head, headPath, type Layout, readHead, shardOf } from "../store/layout.ts";
import { type DirectoryRecord, openTable, type Shard, shardPath, type Tables } from "../store/tables.ts";
import type { Directory } from "./directories.ts";
import type { RenderedPair } from "./render-pair.ts";
import { writeIfChanged } from "./write-pairs.ts";

const FILES_PER_SHARD = 64;
/** Past this many entries a directory's record stops listing them, so that a hook's read stays small. */
const MAX_ENTRIES = 250;
/** A name that lies in more directories than this points nowhere. */
const MAX_PLACES = 8;

/** Writes what hooks read, and then the head, which puts it in use. */
export function writeTables(layout: Layout, pairs: RenderedPair[], facts: Omit<Head, "shards">): void {
  const fileCount = pairs[0]?.directory.fileCount ?? 0;
  const shards = 2 ** Math.ceil(Math.log2(Math.max(1, fileCount / FILES_PER_SHARD)));
  const earlierHead = readHead(layout);
  const earlier = earlierHead && openTable(layout, "directories", earlierHead.shards);
  const records = pairs.map((pair): [string, DirectoryRecord] => {
    const { path } = pair.directory;
    return [path, recordOf(layout, pair, earlier?.(path))];
  });
  writeTable(layout, "directories", shards, records);
  writeTable(layout, "names", shards, placesOfNames(pairs.map(({ directory }) => directory)));
  writeIfChanged(headPath(layout), storedForm({ ...facts, shards } satisfies Head));
  if (earlierHead?.shards === shards) return;
  for (const table of ["directories", "names"]) {
    const outgrown = readdirSync(`${layout.store}/${table}`).filter((name) => !name.startsWith(`${shards}-`));
    for (const name of outgrown) rmSync(`${layout.store}/${table}/${name}`, { force: true });
  }
}

function writeTable<Name extends keyof Tables>(layout: Layout, table: Name, count: number, entries: Shard<Name>): void {
  const shards = Array.from({ length: count }, (): Shard<Name> => []);
  for (const entry of entries) shards[shardOf(entry[0], count)]?.push(entry);
  for (const [index, shard] of shards.entries())
    writeIfChanged(shardPath(layout, table, count, index), storedForm(shard));
}

function recordOf(layout: Layout, { directory, quoted }: RenderedPair, earlier?: DirectoryRecord): DirectoryRecord {
  const files = directory.files.map(({ facts }) => facts);
  const outlines = files.map(({ path, outlineHash = "" }): [string, string] => [nameOf(path), outlineHash]).sort();
  const subdirectories = directory.children.map(({ path }) => nameOf(path)).sort();
  const stamp = stampFrom(inspect(absolute(layout.root, directory.path)));
  const names = earlier?.stamp === stamp ? earlier.names : namesIn(absolute(layout.root, directory.path));
  const isSmall = files.length + subdirectories.length <= MAX_ENTRIES;
  // A source file with nothing to say yet may gain a definition.
  const watched = new Set([...quoted, ...(isSmall ? files.filter(({ definitions }) => definitions) : [])]);
  return {
    revision: hashText([outlines, subdirectories].join("\n")),
    stamp,
    subdirectories: subdirectories.slice(0, MAX_ENTRIES),
    ...(isSmall && { outlines }),
    ...(names && names.length <= 2 * MAX_ENTRIES && { names }),
    watched: Array.from(watched, ({ path, stamp, hash = "" }) => [path, stamp, hash]),
  };
}

function placesOfNames(directories: Directory[]): Shard<"names"> {
  const places = new Map<string, string[]>();
  for (const { path, files } of directories) {
    const add = (name: string): void => {
      const known = places.get(name);
      if (!known) places.set(name, [path]);
      else if (known.length <= MAX_PLACES && known.at(-1) !== path) known.push(path);
    };
    if (path !== ".") add(`${nameOf(path).toLowerCase()}/`);
    for (const { facts } of files) {
      add(nameOf(facts.path).toLowerCase());
      for (const { name, owner, hidden } of facts.definitions ?? [])
        if ((!owner && !hidden) || isDistinctive(name)) add(name);
    }
  }
  return [...places].filter(([, known]) => known.length <= MAX_PLACES);
}
