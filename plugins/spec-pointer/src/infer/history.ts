import { join } from "node:path";
import { createFileCache, findWorktree, runGit } from "@cuecard/files";
import type { Project } from "../settings.ts";
import { listPlaces, mayBeSpec } from "../specs/places.ts";
import { canHaveSpec } from "./file-names.ts";
import { findHistoryKey } from "./texts.ts";

/** A commit that changed specs and other files together. */
export interface Commit {
  /** The specs, as `findHistoryKey` gives them. */
  keys: string[];
  added: string[];
  modified: string[];
}

const CACHE_VERSION = 1;
const MAX_COMMITS = 300;
/** A larger commit is an import or a sweep, and says nothing of any one file. */
const MAX_FILES = 300;
const MAX_GIT_MS = 10_000;

interface History {
  commits: Commit[];
  /** Where git was cut off, the time that it was given. */
  cutAtMs?: number;
}

const cache = createFileCache<History>();
const NO_COMMITS: Commit[] = [];

/**
 * The latest commits that changed a spec, as many as git gives within `limitMs`. It is asked once for each HEAD, and
 * again only if it was cut off and now has more time.
 */
export async function loadHistory(project: Project, limitMs: number): Promise<Commit[]> {
  const { root, env, options, cacheDirectory } = project;
  const timeoutMs = Math.min(limitMs, MAX_GIT_MS);
  const worktree = findWorktree(root);
  if (!worktree) return NO_COMMITS;
  const history = await cache.get({
    root,
    version: JSON.stringify([CACHE_VERSION, options.roots]),
    file: cacheDirectory && `${cacheDirectory}/history.json`,
    isUsable: ({ cutAtMs = timeoutMs }) => cutAtMs >= timeoutMs,
    async build(track) {
      for (const name of ["HEAD", "logs/HEAD", "reftable"]) track(join(worktree.gitDirectory, name));
      for (const name of ["refs/heads", "shallow"]) track(join(worktree.commonDirectory, name));
      const folders = listPlaces(options.roots).map(({ folder }) => `:(literal)${folder || "."}`);
      const selection = [`--max-count=${MAX_COMMITS}`, "--no-merges", "--full-diff", "--relative"];
      const form = ["--format=%x01", "--name-status", "-z", "--find-renames=100%", "--no-color"];
      // The first commit of a history, or of a shallow clone, adds every file at once.
      const args = ["-c", "log.showRoot=false", "log", ...selection, ...form, "HEAD", "--", ...folders];
      // Without this variable, a partial clone would go to the network for old trees.
      const offline = { ...env, GIT_NO_LAZY_FETCH: "1" };
      const { ok, stdout } = await runGit(args, { cwd: root, env: offline, timeoutMs });
      const records = stdout.split("\x01").slice(1, ok ? undefined : -1);
      const commits = records.flatMap((record) => parseCommit(record, options.roots) ?? []);
      return ok ? { commits } : { commits, cutAtMs: timeoutMs };
    },
  });
  return history.commits;
}

function parseCommit(record: string, roots: string[]): Commit | undefined {
  const commit: Commit = { keys: [], added: [], modified: [] };
  const keys = new Set<string>();
  const fields = record.replace(/^[\0\n]+/, "").split("\0");
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const status = fields[at] ?? "";
    // A rename gives the old path and then the new one.
    if (status.startsWith("R")) at++;
    const path = (fields[at + 1] ?? "").normalize();
    if (mayBeSpec(path, roots)) keys.add(findHistoryKey(path));
    else if (status === "A" && canHaveSpec(path)) commit.added.push(path);
    else if (status === "M" && canHaveSpec(path)) commit.modified.push(path);
  }
  const size = commit.added.length + commit.modified.length;
  return size > 0 && size <= MAX_FILES && keys.size > 0 ? { ...commit, keys: [...keys] } : undefined;
}
