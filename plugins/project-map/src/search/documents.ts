import { readCache, writeCache } from "@cuecard/files";
import type { RankedFile } from "../build/rank.ts";
import { readIfPossible } from "../disk.ts";
import { packNumbers, unpackNumbers } from "../parse/mentions.ts";
import { type Layout, STORE_VERSION, shardOf } from "../store/layout.ts";
import { type Bag, bagOf } from "./bag.ts";

const SHARDS = 16;

/** A file as the search sees it. */
export interface Document extends RankedFile {
  text: Bag;
  /** Its purpose, and the names that it defines. */
  names: Bag;
}

type Stored = [path: string, [hash: string | undefined, text: string, names: string]][];

/** The terms of every file. They are gathered at the first search, so that a map that is never searched costs less. */
export function loadDocuments(layout: Layout, files: RankedFile[]): Document[] {
  const shards = Array.from({ length: SHARDS }, (): RankedFile[] => []);
  for (const file of files) shards[shardOf(file.facts.path, SHARDS)]?.push(file);
  return shards.flatMap((members, shard) => {
    const cachePath = `${layout.store}/search/terms-${shard}.json`;
    const cached = new Map(readCache<Stored>(cachePath, STORE_VERSION));
    let isChanged = cached.size !== members.length;
    const stored: Stored = [];
    const documents = members.map((file): Document => {
      const { path, hash, purpose, definitions = [] } = file.facts;
      let entry = cached.get(path);
      if (!entry || entry[0] !== hash) {
        const names = [purpose, ...definitions.map(({ name }) => name)].join(" ");
        entry = [hash, packNumbers(bagOf(readIfPossible(`${layout.root}/${path}`) ?? "")), packNumbers(bagOf(names))];
        isChanged = true;
      }
      stored.push([path, entry]);
      return { ...file, text: unpackNumbers(entry[1]), names: unpackNumbers(entry[2]) };
    });
    if (isChanged) writeCache(cachePath, STORE_VERSION, stored);
    return documents;
  });
}
