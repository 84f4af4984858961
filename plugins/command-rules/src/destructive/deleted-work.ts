import { existsSync, lstatSync, readdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { type FullProjectContext, oneLine } from "@cuecard/core";
import { findWorktree, homeDirectory, isWithin, realPath, relativePath } from "@cuecard/files";
import { matchesWord } from "../match-command.ts";
import type { Loss } from "./loss.ts";
import { createCoverTest, listLinkedWorktrees, showPath } from "./places.ts";
import { findCheckout, LITTER } from "./work.ts";
import type { Workspace } from "./workspace.ts";

const MAX_PATHSPECS = 50;
const NARROW = "Delete only what you need to";

/** What a folder with no git, or the home directory, can do without. */
const DISPOSABLE =
  /^\.?(dist|build|out|target|coverage|cache|caches|tmp|temp|venv|next|turbo|npm|gradle|trash)$|\.log$/i;

type Project = Pick<FullProjectContext<unknown>, "root" | "cwd" | "env">;

/** What a program deletes, as a `Program` gives it. */
export interface Deletion {
  deletes: string[];
  mayDelete: string[];
}

/** What is lost when files and whole directories are deleted. */
export function findDeletedWork({ deletes, mayDelete }: Deletion, project: Project, workspace: Workspace): Loss[] {
  // Removing a link leaves what it leads to.
  const paths = deletes.map((path) => join(realPath(dirname(path)), basename(path)));
  const harm = findVitalHarm(paths, project) ?? findPossibleHarm(mayDelete, project);
  if (harm) return [{ harm, advice: NARROW }];

  const existing = paths.filter((path) => exists(path) && !isScratch(path, project));
  const files = [
    ...listWorkUnder(existing, workspace),
    ...listUnversioned(existing, project.root),
    ...mayDelete.flatMap((pattern) => listWorkMatching(pattern, project, workspace)),
  ];
  return [...(files.length > 0 ? [{ files }] : []), ...existing.flatMap((path) => deleteClone(path, workspace))];
}

function exists(path: string): boolean {
  return existsSync(dirname(path) + sep) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function isDirectory(path: string): boolean {
  return exists(path) && lstatSync(path).isDirectory();
}

/** What asks whatever git says: the home directory, the project, and git's own files. */
function findVitalHarm(paths: string[], project: Project): string | undefined {
  const home = realPath(homeDirectory(project.env));
  // A wildcard that matched nothing here still shows what was meant.
  const isCovered = createCoverTest(paths.map((path) => (basename(path) === "*" ? dirname(path) : path)));
  if (
    isCovered(home) ||
    emptiesDirectory(
      paths.filter((path) => !isWithin(project.root, path)),
      home,
    )
  )
    return "would delete the home directory";
  if (isCovered(project.root) && !isOtherWorktree(project)) return "would delete the whole project";

  const gitFile = paths.find((path) => isGitData(path) && exists(path) && !isScratch(path, project));
  if (gitFile)
    return `would delete ${oneLine(showPath(gitFile, project.root), 200)}, which is part of git's own records`;

  const isPersonal = (path: string): boolean => dirname(path) === home && !DISPOSABLE.test(basename(path));
  const folder = home === project.root ? undefined : paths.find((path) => isPersonal(path) && isDirectory(path));
  const isFilled = folder !== undefined && readdirSync(folder).length > 0;
  return isFilled ? `would delete ${oneLine(basename(folder), 80)} from the home directory` : undefined;
}

/** A linked worktree that the agent is not in holds nothing to lose but its uncommitted work. */
function isOtherWorktree({ root, cwd }: Project): boolean {
  return !isWithin(root, cwd) && listLinkedWorktrees(root).some((worktree) => isWithin(worktree, root));
}

/** Whether the paths reach every entry of a directory that `*` would give. */
function emptiesDirectory(paths: string[], directory: string): boolean {
  const inside = paths.filter((path) => path.startsWith(directory + sep)).map((path) => relativePath(directory, path));
  // One file deep inside is no sweep, even of a directory that holds little.
  if (inside.length === 0 || (inside.length === 1 && inside[0]?.includes("/"))) return false;
  const reached = new Set(inside.map((path) => path.split("/", 1)[0]));
  const visible = isDirectory(directory) ? readdirSync(directory).filter((name) => !name.startsWith(".")) : [];
  return visible.length > 0 && visible.every((name) => reached.has(name));
}

/** A path such as `~/$NAME` is the home directory itself when the variable is empty. */
function findPossibleHarm(patterns: string[], { env }: Project): string | undefined {
  const open = patterns
    .filter((pattern) => /^[^*]*[\\/]\*$/.test(pattern))
    .map((pattern) => realPath(dirname(pattern)));
  const reachesHome = open.some((directory) => isWithin(directory, realPath(homeDirectory(env))));
  return reachesHome ? "may delete the home directory, since its path is not known" : undefined;
}

/** A stale lock file holds nothing, and git itself tells the user to remove it. */
function isGitData(path: string): boolean {
  // A linked worktree's .git is a file that only says where the records are.
  if (basename(path) === ".git") return isDirectory(path);
  return path.split(sep).includes(".git") && !path.endsWith(".lock") && !LITTER.test(path);
}

/** Agents try things out in repositories of their own in the temporary directory. */
function isScratch(path: string, { root, env }: Project): boolean {
  const temporary = [env.TMPDIR, env.TEMP, "/tmp"].flatMap((directory) => (directory ? [realPath(directory)] : []));
  if (!temporary.some((directory) => isWithin(directory, path) && !isWithin(directory, root))) return false;
  const isInPath = (worktree: string): boolean => isWithin(path, worktree) || isWithin(worktree, path);
  return !listLinkedWorktrees(root).some(isInPath);
}

function listWorkUnder(paths: string[], workspace: Workspace): string[] {
  const byCheckout = new Map<string, string[]>();
  for (const path of paths) {
    const checkout = findCheckout(isDirectory(path) ? path : dirname(path));
    if (checkout === undefined) continue;
    const group = byCheckout.get(checkout) ?? [];
    group.push(path);
    byCheckout.set(checkout, group);
  }
  // Worktrees are often kept in a directory that git ignores.
  const isCovered = createCoverTest(paths);
  for (const worktree of [...byCheckout.keys()].flatMap(listLinkedWorktrees)) {
    if (isCovered(worktree)) byCheckout.set(worktree, [worktree]);
  }
  return [...byCheckout].flatMap(([checkout, group]) => {
    const named = group.length > MAX_PATHSPECS || group.includes(checkout) ? [] : group;
    const pathspecs = named.map((path) => `:(literal)${relativePath(checkout, path)}`);
    const work = workspace.listWork(checkout, pathspecs).map(({ path }) => path);
    // Where the disk ignores letter case, git's spelling may not be the command's.
    return named.length > 0 ? work : work.filter(isCovered);
  });
}

/** In a project with no git, nothing that is deleted can be got back. */
function listUnversioned(paths: string[], root: string): string[] {
  if (findWorktree(root)) return [];
  return paths.filter((path) => {
    const name = relativePath(root, path);
    const isDisposable = LITTER.test(name) || name.split("/").some((part) => DISPOSABLE.test(part));
    return isWithin(root, path) && !isDisposable && !findWorktree(path);
  });
}

/** The work that a path with an unknown part could name. */
function listWorkMatching(pattern: string, project: Project, workspace: Workspace): string[] {
  const known = dirname(`${pattern.split("*", 1)[0]}x`);
  if (!isDirectory(realPath(known)) || isScratch(realPath(known), project)) return [];
  const resolved = realPath(known) + pattern.slice(known.length);
  // The unknown part may also be the directory itself, as in `$ROOT/src`.
  const forms = [resolved, resolved.replace(`${sep}*${sep}`, sep)].flatMap((form) => [form, `${form}${sep}*`]);
  const work = workspace.listWork(known, ["."]).map(({ path }) => path);
  return work.filter((path) => forms.some((form) => matchesWord(form, path)));
}

/** A clone inside or beside the project takes its commits with it. */
function deleteClone(path: string, { git }: Workspace): Loss[] {
  if (!isDirectory(path) || !isDirectory(join(path, ".git"))) return [];
  const unpushed = git.read(path, ["rev-list", "--max-count=1", "--branches", "--not", "--remotes"]);
  const harm = `would delete the repository ${oneLine(basename(path), 80)}, with commits that are not pushed`;
  return unpushed === "" ? [] : [{ harm, advice: "Push them first" }];
}
