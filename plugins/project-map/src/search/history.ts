import { readCache, writeCache } from "@cuecard/files";
import { runGit } from "../git.ts";
import { packNumbers, unpackNumbers } from "../parse/mentions.ts";
import { type Layout, STORE_VERSION } from "../store/layout.ts";
import { type Bag, bagOf } from "./bag.ts";

const MAX_COMMITS = 4000;
/** A commit that touches more is a sweep, and says little about any one file. */
const MAX_FILES_A_COMMIT = 20;

export interface Commit {
  subject: Bag;
  /** As the files are named now. */
  paths: string[];
}

/** A commit's packed subject, the paths that it changed, and its renames. */
type Entry = [subject: string, paths: string[], renames: [from: string, to: string][]];

interface Stored {
  head: string;
  entries: Entry[];
}

/** The commits that led to HEAD, newest first. None where there is no git. */
export async function loadHistory(layout: Layout): Promise<Commit[]> {
  const head = (await runGit(layout.root, ["rev-parse", "--verify", "--quiet", "HEAD"]))?.trim();
  if (!head) return [];
  const cachePath = `${layout.store}/search/history.json`;
  const cached = readCache<Stored>(cachePath, STORE_VERSION);
  if (cached?.head === head) return followRenames(cached.entries);

  const isExtended =
    cached &&
    /^[0-9a-f]+$/.test(cached.head) &&
    (await runGit(layout.root, ["merge-base", "--is-ancestor", cached.head, head])) !== undefined;
  const newer = await readLog(layout.root, isExtended ? `${cached.head}..${head}` : head);
  const entries = [...newer, ...(isExtended ? cached.entries : [])].slice(0, MAX_COMMITS);
  writeCache(cachePath, STORE_VERSION, { head, entries } satisfies Stored);
  return followRenames(entries);
}

async function readLog(root: string, range: string): Promise<Entry[]> {
  // Exact renames alone: they are found without reading a file, which a partial clone would have to fetch.
  const format = ["--format=%x00%s", "--name-status", "-M100%", "--relative", "--no-merges", `-n${MAX_COMMITS}`];
  const log = (await runGit(root, ["log", ...format, range, "--"])) ?? "";
  return log
    .split("\0")
    .slice(1)
    .map((commit): Entry => {
      const [subject = "", ...lines] = commit.split("\n");
      const changes = lines.map((line) => line.split("\t"));
      const paths = changes.flatMap(([, path, renamed]) => (path && !renamed ? path : []));
      const renames = changes.flatMap(([, from, to]): Entry[2] => (from && to ? [[from, to]] : []));
      return [packNumbers(bagOf(subject)), paths.length > MAX_FILES_A_COMMIT ? [] : paths, renames];
    });
}

function followRenames(entries: Entry[]): Commit[] {
  const nameNow = new Map<string, string>();
  return entries.flatMap(([subject, paths, renames]) => {
    const commit = { subject: unpackNumbers(subject), paths: paths.map((path) => nameNow.get(path) ?? path) };
    for (const [from, to] of renames) nameNow.set(from, nameNow.get(to) ?? to);
    return paths.length > 0 ? commit : [];
  });
}
