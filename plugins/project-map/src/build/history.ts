import { type Environment, hashText } from "@cuecard/core";
import { readCache, runGit, writeCache } from "@cuecard/files";
import { childOf } from "../paths.ts";
import { findTerms, type Term } from "../search/terms.ts";
import { absolute, type Layout } from "../store/layout.ts";

const CACHE_VERSION = 2;
const MAX_COMMITS = 4000;
/** A commit that touches more is a sweep, and says little about any one file. */
const MAX_FILES_A_COMMIT = 20;
/** A map is still worth having where git takes longer than this over its log. */
const LOG_TIMEOUT_MS = 60_000;

export interface LoggedCommit {
  /** Those of its subject. */
  terms: Term[];
  /** From the project's root, as the files are named now. */
  paths: string[];
}

export interface History {
  /** Changes when a HEAD does. */
  revision: string;
  /** Newest first. */
  listCommits(): LoggedCommit[];
}

/** One repository's commits, newest first. */
export interface Log {
  head: string;
  readEntries(): Entry[];
  /** Puts it in the cache. Left out where it is there already. */
  save?(): void;
}

type Entry = [subject: string, paths: string[], renames: [from: string, to: string][]];

export interface LogRequest {
  layout: Layout;
  /** The map whose cached log may spare reading most of this one. */
  source: Layout;
  env: Environment;
}

/** The commits that led to HEAD in the repository at `directory`. There are none where there is no git. */
export async function loadLog({ layout, source, env }: LogRequest, directory: string): Promise<Log> {
  const git = { cwd: absolute(layout.root, directory), env, timeoutMs: LOG_TIMEOUT_MS };
  const head = (await runGit(["rev-parse", "--verify", "--quiet", "HEAD"], git)).stdout.trim();
  if (!head) return { head, readEntries: () => [] };

  // The head is in a small file of its own, since most updates need no more of the cache than that.
  const name = `search/log-${hashText(directory)}`;
  const readCached = (): Stored | undefined => readCache<Stored>(`${source.store}/${name}.json`, CACHE_VERSION);
  const cachedHead = readCache<string>(`${source.store}/${name}-head.json`, CACHE_VERSION);
  if (cachedHead === head && source === layout) return { head, readEntries: () => readCached()?.entries ?? [] };

  const cached = readCached();
  const isCommit = cached !== undefined && /^[0-9a-f]+$/.test(cached.head);
  const isExtended = isCommit && (await runGit(["merge-base", "--is-ancestor", cached.head, head], git)).ok;
  // Exact renames alone: they are found without reading a file, which a partial clone would have to fetch.
  const format = ["--format=%x00%s", "--name-status", "-M100%", "--relative", "--no-merges", `-n${MAX_COMMITS}`];
  const log = await runGit(["log", ...format, isExtended ? `${cached.head}..${head}` : head, "--"], git);
  const entries = [...parseLog(log.stdout), ...(isExtended ? cached.entries : [])].slice(0, MAX_COMMITS);
  const save = (): void => {
    writeCache(`${layout.store}/${name}.json`, CACHE_VERSION, { head, entries } satisfies Stored);
    writeCache(`${layout.store}/${name}-head.json`, CACHE_VERSION, head);
  };
  return { head, readEntries: () => entries, save };
}

interface Stored {
  head: string;
  entries: Entry[];
}

function parseLog(log: string): Entry[] {
  const commits = log.split("\0").slice(1);
  return commits.map((commit): Entry => {
    const [subject = "", ...lines] = commit.split("\n");
    const changes = lines.map((line) => line.split("\t"));
    const paths = changes.flatMap(([, path, renamed]) => (path && !renamed ? path : []));
    const renames = changes.flatMap(([, from, to]): Entry[2] => (from && to ? [[from, to]] : []));
    return [subject.slice(0, 200), paths.length > MAX_FILES_A_COMMIT ? [] : paths, renames];
  });
}

/** The logs of a project's repositories, by directory, as one history in which they take turns. */
export function joinLogs(logs: Map<string, Log>): History {
  const listCommits = (): LoggedCommit[] => {
    const aged = [...logs].flatMap(([directory, log]) =>
      followRenames(directory, log.readEntries()).map((commit, age) => ({ commit, age })),
    );
    aged.sort((left, right) => left.age - right.age);
    return aged.slice(0, MAX_COMMITS).map(({ commit }) => commit);
  };
  return { revision: hashText([...logs].map(([directory, { head }]) => directory + head).join()), listCommits };
}

function followRenames(directory: string, entries: Entry[]): LoggedCommit[] {
  const nameNow = new Map<string, string>();
  return entries.flatMap(([subject, changed, renames]) => {
    const paths = changed.map((path) => childOf(directory, nameNow.get(path) ?? path));
    for (const [from, to] of renames) nameNow.set(from, nameNow.get(to) ?? to);
    return paths.length > 0 ? { terms: [...new Set(findTerms(subject))], paths } : [];
  });
}
