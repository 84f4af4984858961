import { readdirSync, readFileSync, rmSync } from "node:fs";
import { hashText } from "@cuecard/core";
import { writeFileAtomic } from "@cuecard/files";
import { isDistinctive } from "../names.ts";
import type { Definition, FileFacts } from "../parse/facts.ts";
import { inspect, namesIn, stampFrom } from "../parse/fingerprint.ts";
import { compareText, nameOf } from "../paths.ts";
import { storedForm } from "../store/facts-store.ts";
import { absolute, type Head, headPath, type Layout, readHead, shardOf } from "../store/layout.ts";
import { type DirectoryRecord, openTable, type Shard, shardPath, type Tables } from "../store/tables.ts";
import type { Edit } from "./changes.ts";
import type { Directory } from "./directories.ts";
import type { RenderedPair } from "./render-pair.ts";

const FILES_PER_SHARD = 64;
/** Past this many entries a directory's record stops listing them, so that a hook's read stays small. */
const MAX_ENTRIES = 250;
/** A name that lies in more directories than this points nowhere. */
const MAX_PLACES = 8;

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
export function writeTables(layout: Layout, head: Omit<Head, "shards">, changes: TableChanges): void {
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

  const nameShards = shardsOf(edits?.flatMap(namesMovedBy));
  const places = nameShards.size > 0 ? placesOfNames(directories, (name) => nameShards.has(shardOf(name, shards))) : [];
  writeShards(layout, "names", shards, nameShards, places);

  writeIfChanged(headPath(layout), storedForm({ ...head, shards } satisfies Head));
  if (earlierShards === shards) return;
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

/** Whether a prompt could mean this definition by its name alone. */
function isFindable({ name, owner, hidden }: Definition): boolean {
  return (!owner && !hidden) || isDistinctive(name);
}

/** The names that an edit put into its file, or took out. */
function namesMovedBy({ before, after }: Edit): string[] {
  const namesOf = ({ definitions = [] }: FileFacts): Set<string> =>
    new Set(definitions.filter(isFindable).map(({ name }) => name));
  const [earlier, later] = [namesOf(before), namesOf(after)];
  return [...earlier, ...later].filter((name) => earlier.has(name) !== later.has(name));
}

function placesOfNames(directories: Directory[], isWanted: (name: string) => boolean): Shard<"names"> {
  const places = new Map<string, string[]>();
  const add = (name: string, path: string): void => {
    const known = places.get(name);
    if (!known) places.set(name, [path]);
    else if (known.length <= MAX_PLACES && known.at(-1) !== path) known.push(path);
  };
  for (const { path, files } of directories) {
    const own = [`${nameOf(path)}/`, ...files.map(({ facts }) => nameOf(facts.path))].map((name) => name.toLowerCase());
    for (const name of path === "." ? own.slice(1) : own) if (isWanted(name)) add(name, path);
    for (const { facts } of files) {
      for (const each of facts.definitions ?? []) if (isWanted(each.name) && isFindable(each)) add(each.name, path);
    }
  }
  return [...places]
    .filter(([, known]) => known.length <= MAX_PLACES)
    .sort(([left], [right]) => compareText(left, right));
}
