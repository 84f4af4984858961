import { readdirSync, readFileSync, rmSync } from "node:fs";
import { hashText } from "@cuecard/core";
import { stampOf, writeFileAtomic } from "@cuecard/files";
import { inspect, namesIn } from "../disk.ts";
import { compareText, nameOf } from "../paths.ts";
import { storedForm } from "../store/facts-store.ts";
import { absolute, type Head, headPath, type Layout, readHead, shardOf } from "../store/layout.ts";
import { type DirectoryRecord, openTable, readShard, type Shard, shardPath, type Tables } from "../store/tables.ts";
import type { Edit } from "./changes.ts";
import type { Directory } from "./directories.ts";
import { namesMovedBy, placesOfNames } from "./name-places.ts";
import type { RenderedPair } from "./render-pair.ts";

const FILES_PER_SHARD = 64;
/** Past this many entries a directory's record stops listing them, so that a hook's read stays small. */
const MAX_ENTRIES = 250;

/** All the directories, and what has changed among them since the last build. */
export interface TableChanges {
  directories: Directory[];
  due: Directory[];
  gone: string[];
  /** Left out unless they are all that has changed. */
  edits: Edit[] | undefined;
  render(directory: Directory): RenderedPair;
}

/** Writes what hooks read, and then the head, which puts it in use. */
export function writeTables(layout: Layout, head: Omit<Head, "shards" | "root">, changes: TableChanges): void {
  const { directories, due, gone, edits, render } = changes;
  const shards = 2 ** Math.ceil(Math.log2(Math.max(1, (directories[0]?.fileCount ?? 0) / FILES_PER_SHARD)));
  const earlierShards = readHead(layout)?.shards;
  const earlier = openTable(layout, "directories", earlierShards ?? shards);
  const canPatch = earlierShards === shards && earlier(".") !== undefined;
  const shardsOf = (keys: string[] | undefined): Set<number> =>
    new Set(canPatch && keys ? keys.map((key) => shardOf(key, shards)) : Array(shards).keys());

  const duePaths = new Set(due.map(({ path }) => path));
  const recordShards = shardsOf([...duePaths, ...gone]);
  const records = directories
    .filter(({ path }) => recordShards.has(shardOf(path, shards)))
    .map((directory): [string, DirectoryRecord] => {
      const { path } = directory;
      const record = earlier(path);
      return [path, record && !duePaths.has(path) ? record : recordOf(layout, render(directory), record)];
    });
  writeShards(layout, "directories", shards, recordShards, records);

  const moved = canPatch && edits ? new Set(edits.flatMap(namesMovedBy)) : undefined;
  const nameShards = shardsOf(moved && [...moved]);
  const unmoved = moved
    ? [...nameShards].flatMap((shard) => readShard(layout, "names", shards, shard)).filter(([name]) => !moved.has(name))
    : [];
  const places = moved?.size === 0 ? [] : placesOfNames(directories, moved);
  const names = [...unmoved, ...places].sort(([left], [right]) => compareText(left, right));
  writeShards(layout, "names", shards, nameShards, names);

  // The root is first, and always due.
  const { halves, summary = "" } = render(due[0] as Directory);
  const root = { halves, summary, revision: records[0]?.[1].revision ?? "" };
  writeIfChanged(headPath(layout), storedForm({ ...head, shards, root } satisfies Head));
  if (earlierShards !== shards) removeOtherShards(layout, shards);
}

function removeOtherShards(layout: Layout, shards: number): void {
  for (const table of ["directories", "names"]) {
    const outgrown = readdirSync(`${layout.store}/${table}`).filter((name) => !name.startsWith(`${shards}-`));
    for (const name of outgrown) rmSync(`${layout.store}/${table}/${name}`, { force: true });
  }
}

function writeShards<Name extends keyof Tables>(
  layout: Layout,
  table: Name,
  count: number,
  which: Set<number>,
  entries: Shard<Name>,
): void {
  const shards = new Map([...which].map((index): [number, Shard<Name>] => [index, []]));
  for (const entry of entries) shards.get(shardOf(entry[0], count))?.push(entry);
  for (const [index, shard] of shards) writeIfChanged(shardPath(layout, table, count, index), storedForm(shard));
}

function writeIfChanged(path: string, content: string): void {
  const isSame = inspect(path)?.size === Buffer.byteLength(content) && readFileSync(path, "utf8") === content;
  if (!isSame) writeFileAtomic(path, content);
}

function recordOf(layout: Layout, { directory, quoted }: RenderedPair, earlier?: DirectoryRecord): DirectoryRecord {
  const files = directory.files.map(({ facts }) => facts);
  const outlines = files.map(({ path, outlineHash = "" }): [string, string] => [nameOf(path), outlineHash]).sort();
  const subdirectories = directory.children.map(({ path }) => nameOf(path)).sort();
  const stamp = stampOf(absolute(layout.root, directory.path));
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
