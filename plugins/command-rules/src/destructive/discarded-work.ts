import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { previewClean, realPath } from "@cuecard/files";
import { GitFailure } from "./git.ts";
import { type GitRun, widenUnknown } from "./loss.ts";
import { createCoverTest, listLinkedWorktrees } from "./places.ts";
import { findCheckout, type Work } from "./work.ts";
import type { Workspace } from "./workspace.ts";

type Finder = (run: GitRun, workspace: Workspace) => Work[];

/** The uncommitted work that a run of git would overwrite or delete. */
export function findDiscardedWork(run: GitRun, workspace: Workspace): Work[] {
  return FINDERS.get(run.call.subcommand)?.(run, workspace) ?? [];
}

/** Of `work`, the files that a commit has too. A revision that does not exist yet has none. */
function selectHeldBy(revision: string, work: Work[], run: GitRun, { git }: Workspace): Work[] {
  if (work.length === 0) return [];
  const tree = revision === "-" ? "@{-1}" : revision;
  const listing = git.tryRead(run.cwd, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", "--", tree]) ?? "";
  const checkout = findCheckout(run.cwd) ?? run.cwd;
  const held = new Set(listing.split("\0").map((name) => resolve(checkout, name)));
  return work.filter(({ path }) => held.has(path));
}

function isSubmodule({ path, isUntracked }: Work): boolean {
  return !isUntracked && statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** What is lost when the files are made those of a revision: every change, and each untracked file in its way. */
function resetTo(revision: string, pathspecs: string[], run: GitRun, workspace: Workspace): Work[] {
  const all = workspace.listWork(run.cwd, pathspecs);
  const entersSubmodules = run.call.has("--recurse-submodules");
  const changed = all.filter((work) => !work.isUntracked && (entersSubmodules || !isSubmodule(work)));
  const untracked = all.filter((work) => work.isUntracked);
  return [...changed, ...selectHeldBy(revision, untracked, run, workspace)];
}

/** What is lost when files are made those of the index. git leaves a conflict alone, or takes the side asked for. */
function restoreFromIndex(pathspecs: string[], run: GitRun, workspace: Workspace): Work[] {
  const all = workspace.listWork(run.cwd, pathspecs);
  return all.filter((work) => work.isUnstaged && !work.isConflicted && !isSubmodule(work));
}

const reset: Finder = (run, workspace) => {
  if (run.call.has("--hard")) return resetTo(run.call.operands[0] ?? "HEAD", [], run, workspace);
  if (!run.call.has("--merge")) return [];
  const all = workspace.listWork(run.cwd);
  // With a conflict, this is the usual way to give up a merge.
  return all.some((work) => work.isConflicted) ? [] : all.filter((work) => work.isStaged);
};

const checkout: Finder = (run, workspace) => {
  const { call } = run;
  const revisions = call.beforeDashes ?? countRevisions(run, workspace);
  const revision = revisions > 0 ? call.operands[0] : undefined;
  const pathspecs = widenUnknown(run, call.operands.slice(revisions));
  if (pathspecs.length === 0 && !call.has("-p", "--patch")) {
    return call.has("-f", "--force") ? resetTo(revision ?? "HEAD", [], run, workspace) : [];
  }
  if (revision === undefined) return restoreFromIndex(pathspecs, run, workspace);
  // Unlike a restore, this leaves the files that the revision lacks.
  const all = workspace.listWork(run.cwd, pathspecs);
  const newFiles = all.filter((work) => work.isNew);
  return [...all.filter((work) => !work.isNew), ...selectHeldBy(revision, newFiles, run, workspace)];
};

/** Whether the first operand of a checkout with no `--` is a revision (1) or a path (0). */
function countRevisions({ call, cwd, unexpanded }: GitRun, { git, command }: Workspace): number {
  const [first] = call.operands;
  if (first === undefined) return 0;
  if (unexpanded.includes(first)) return /--name-only|ls-files|--porcelain|status -s/.test(command) ? 0 : 1;
  const mayBePath = /^:|[*?[]/.test(first) || existsSync(resolve(cwd, first));
  // A plain switch of branches is common, and needs no git to tell.
  if (!mayBePath && call.operands.length === 1) return 1;
  if (git.tryRead(cwd, ["rev-parse", "--verify", "--quiet", `${first}^{commit}`]) !== undefined) return 1;
  return mayBePath ? 0 : Number(!/\.\w+$/.test(first));
}

const restore: Finder = (run, workspace) => {
  const { call } = run;
  const touchesIndex = call.has("-S", "--staged");
  if (touchesIndex && !call.has("-W", "--worktree")) return [];
  const pathspecs = widenUnknown(run, call.operands);
  if (pathspecs.length === 0 && !call.has("-p", "--patch")) return [];
  const source = call.values("-s", "--source").at(-1) ?? (touchesIndex ? "HEAD" : undefined);
  return source ? resetTo(source, pathspecs, run, workspace) : restoreFromIndex(pathspecs, run, workspace);
};

const forcedSwitch: Finder = (run, workspace) => {
  const isForced = run.call.has("-f", "--force", "--discard-changes");
  if (isForced && run.call.has("--orphan")) return resetTo("HEAD", [], run, workspace);
  const [target] = run.call.operands;
  // Unlike a checkout, a switch to a new branch with no start point leaves the files alone.
  return isForced && target !== undefined ? resetTo(target, [], run, workspace) : [];
};

const clean: Finder = (run, workspace) => {
  const { call, cwd } = run;
  if (call.has("-n", "--dry-run")) return [];
  const operands = widenUnknown(run, call.operands);
  const all = workspace.listWork(cwd, operands.length > 0 ? operands : ["."]);
  const untracked = all.filter((work) => work.isUntracked);
  if (untracked.length === 0) return [];
  const cleaned = previewClean({ ...call, operands }, workspace.git.optionsFor(realPath(cwd)));
  workspace.git.checkTime();
  if (!cleaned) throw new GitFailure("git failed");
  const isCleaned = createCoverTest(cleaned);
  // git's dry run cannot know of the files that the command unstages first.
  const followsUnstaging = workspace.earlier.some(
    ({ call }) => /^(reset|restore)$/.test(call.subcommand) && !call.has("--hard"),
  );
  return untracked.filter(({ path }) => isCleaned(path) || (followsUnstaging && !call.has("-X")));
};

const remove: Finder = (run, workspace) => {
  const { call } = run;
  if (!call.has("-f", "--force") || call.has("--cached", "-n", "--dry-run")) return [];
  return workspace.listWork(run.cwd, widenUnknown(run, call.operands)).filter((work) => !work.isUntracked);
};

const checkoutIndex: Finder = (run, workspace) => {
  const { call } = run;
  if (!call.has("-f", "--force") || call.has("--prefix", "--temp")) return [];
  return restoreFromIndex(widenUnknown(run, call.operands), run, workspace);
};

const readTree: Finder = (run, workspace) => {
  const { call } = run;
  return call.has("--reset") && call.has("-u") ? resetTo(call.operands[0] ?? "HEAD", [], run, workspace) : [];
};

/** `git diff | git apply -R` is a restore by another name. */
const applyInReverse: Finder = (run, workspace) => {
  const { call } = run;
  const diff = workspace.earlier.findLast((earlier) => earlier.call.subcommand === "diff");
  const readsInput = call.operands.every((operand) => operand === "-");
  if (!diff || !readsInput || !call.has("-R", "--reverse") || call.has("--check", "--cached")) return [];
  const pathspecs = diff.call.operands.filter((operand) => existsSync(resolve(diff.cwd, operand)));
  return restoreFromIndex(pathspecs, diff, workspace);
};

const removeWorktree: Finder = (run, workspace) => {
  const [verb, name = ""] = run.call.operands;
  if (verb !== "remove" || !run.call.has("-f", "--force")) return [];
  const isNamed = (path: string): boolean =>
    run.unexpanded.includes(name) || path === realPath(resolve(run.cwd, name)) || basename(path) === name;
  return listLinkedWorktrees(run.cwd)
    .filter(isNamed)
    .flatMap((path) => workspace.listWork(path));
};

const submodule: Finder = (run, workspace) => {
  const [verb, ...rest] = run.call.operands;
  if (verb === "foreach") {
    const discards = /reset .*--hard|clean -|checkout (-f|--|\.)|restore /.test(run.call.args.join(" "));
    return discards ? workspace.listWork(run.cwd).filter(isSubmodule) : [];
  }
  const isForced = (verb === "deinit" || verb === "update") && run.call.has("-f", "--force");
  return isForced ? workspace.listWork(run.cwd, widenUnknown(run, rest)).filter(isSubmodule) : [];
};

const FINDERS = new Map<string, Finder>([
  ["reset", reset],
  ["checkout", checkout],
  ["restore", restore],
  ["switch", forcedSwitch],
  ["clean", clean],
  ["rm", remove],
  ["checkout-index", checkoutIndex],
  ["read-tree", readTree],
  ["apply", applyInReverse],
  ["worktree", removeWorktree],
  ["submodule", submodule],
]);

/** The work that `git show REVISION:FILE > FILE` overwrites. `writes` are absolute. */
export function findShownOver({ call, cwd }: GitRun, writes: string[], workspace: Workspace): Work[] {
  if (call.subcommand !== "show" && call.subcommand !== "cat-file") return [];
  const shown = call.operands.flatMap((operand) => /^[^:]*:(?:\.\/)?(.+)$/.exec(operand)?.[1] ?? []);
  const targets = writes.filter((path) => shown.some((name) => path.replaceAll("\\", "/").endsWith(`/${name}`)));
  return targets.length > 0 ? workspace.listWork(cwd).filter(({ path }) => targets.includes(path)) : [];
}
