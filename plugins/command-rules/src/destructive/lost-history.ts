import { oneLine } from "@cuecard/core";
import type { GitRun, Loss } from "./loss.ts";
import { readWork } from "./work.ts";
import type { Workspace } from "./workspace.ts";

const FORCED_PUSH: Loss = {
  harm: "would overwrite the remote's history, with any commits that others have pushed",
  advice: "Use --force-with-lease instead",
};

const DROPPED_STASH: Loss = {
  harm: "would delete stashed work",
  advice: "Use git stash pop to take the work back first",
};

/** Whether a run of git is a push that overwrites the remote without looking at it. */
export function findForcedPush({ call }: GitRun): Loss[] {
  if (call.subcommand !== "push" || call.has("-n", "--dry-run")) return [];
  const hasPlus = call.operands.some((refspec) => refspec.startsWith("+"));
  return hasPlus || call.has("-f", "--force", "--mirror", "--prune") ? [FORCED_PUSH] : [];
}

/** The branches and stashes that a run of git would delete, where nothing else holds their work. */
export function findLostHistory(run: GitRun, workspace: Workspace): Loss[] {
  const { call } = run;
  const [verb = ""] = call.operands;
  switch (call.subcommand) {
    case "branch":
      return [...deleteBranches(listDeletedBranches(run), run, workspace), ...moveBranch(run, workspace)];
    case "checkout":
    case "switch":
      return moveBranch(run, workspace);
    case "push":
      return call.has("-n", "--dry-run") ? [] : deleteRemoteBranches(run, workspace);
    case "stash":
      return verb === "drop" || verb === "clear" ? dropStash(run, workspace) : [];
    case "reflog": {
      const reachesStash = call.has("--all") || call.operands.some((name) => name.includes("stash"));
      return (verb === "expire" || verb === "delete") && reachesStash ? dropStash(run, workspace) : [];
    }
    case "update-ref":
      if (!call.has("-d")) return [];
      if (verb === "refs/stash") return dropStash(run, workspace);
      return deleteBranches([verb.replace(/^refs\/heads\//, "")], run, workspace);
    default:
      return [];
  }
}

function dropStash({ cwd }: GitRun, { git, earlier }: Workspace): Loss[] {
  if (git.read(cwd, ["for-each-ref", "refs/stash"]) !== "") return [DROPPED_STASH];
  const stashesFirst = earlier.some(({ call }) => call.subcommand === "stash" && call.operands[0] !== "list");
  return stashesFirst && readWork(git, cwd, []).length > 0 ? [DROPPED_STASH] : [];
}

/** Without force, git itself refuses to delete an unmerged branch. */
function listDeletedBranches({ call }: GitRun): string[] {
  const isForced = call.has("-f", "--force");
  if (call.has("-r", "--remotes")) return [];
  if (call.has("-D") || (isForced && call.has("-d", "--delete"))) return call.operands;
  // A forced rename or copy replaces the branch that has the new name.
  const replaces = call.has("-M", "-C") || (isForced && call.has("-m", "--move", "-c", "--copy"));
  return replaces ? call.operands.slice(-1) : [];
}

function listRefs({ cwd }: GitRun, { git }: Workspace): string[] {
  const format = "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)";
  return git.read(cwd, ["for-each-ref", format, "refs/heads", "refs/remotes", "refs/tags"]).split("\n").filter(Boolean);
}

/** How many commits of `ref` are on none of the `kept` refs. */
function countOwnCommits(ref: string, kept: string[], { cwd }: GitRun, { git }: Workspace): number {
  const revisions = [ref, ...kept.map((other) => `^${other}`)];
  return Number(git.read(cwd, ["rev-list", "--count", "--stdin"], `${revisions.join("\n")}\n`));
}

function deleteBranches(names: string[], run: GitRun, workspace: Workspace): Loss[] {
  if (names.length === 0) return [];
  const isUnknown = names.some((name) => run.unexpanded.includes(name) || /^(-$|@)/.test(name));
  if (isUnknown && /\s--merged\b/.test(workspace.command)) return [];
  const refs = listRefs(run, workspace);
  const current = workspace.readCurrentBranch(run.cwd);
  const isRenamedToItself = (ref: string): boolean => run.call.has("-M") && ref === current;
  const isDeleted = (ref: string): boolean =>
    isUnknown ? ref.startsWith("refs/heads/") && ref !== current : names.includes(ref.replace(/^refs\/heads\//, ""));
  const deleted = refs.filter((ref) => isDeleted(ref) && !isRenamedToItself(ref));
  const kept = refs.filter((ref) => !deleted.includes(ref));
  return deleted.flatMap((ref) => {
    const name = ref.slice("refs/heads/".length);
    return isKeptEarlier(name, workspace) ? [] : describeBranch(name, countOwnCommits(ref, kept, run, workspace));
  });
}

/** The name and the start point of a branch that is created over any which has that name. */
function readForcedBranch({ call }: GitRun): string[] {
  const words = call.args.filter((word) => !word.startsWith("-"));
  if (call.subcommand !== "branch") return call.has("-B", "-C", "--force-create") ? words : [];
  const doesMore = call.has("-d", "-D", "--delete", "-m", "-M", "--move", "-c", "-C", "--copy");
  return call.has("-f", "--force") && !doesMore ? words : [];
}

/** Moving another branch than the current one leaves its commits behind, as deleting it does. */
function moveBranch(run: GitRun, workspace: Workspace): Loss[] {
  const [name, start = "HEAD"] = readForcedBranch(run);
  if (name === undefined || isKeptEarlier(name, workspace)) return [];
  const ref = `refs/heads/${name}`;
  const refs = listRefs(run, workspace);
  if (!refs.includes(ref) || ref === workspace.readCurrentBranch(run.cwd)) return [];
  const target = workspace.git.tryRead(run.cwd, ["rev-parse", "--quiet", "--verify", `${start}^{commit}`])?.trim();
  const kept = [...refs.filter((other) => other !== ref), ...(target ? [target] : [])];
  return describeBranch(name, countOwnCommits(ref, kept, run, workspace), "overwrite");
}

/** Whether the command first merges a branch, or gives its commits another name. */
function isKeptEarlier(branch: string, { earlier, isChained }: Workspace): boolean {
  const keeps = ({ call }: GitRun): boolean => {
    if (call.subcommand === "merge") return call.operands.includes(branch) && !call.has("--squash", "--no-commit");
    const createsRef = /^(branch|tag)$/.test(call.subcommand) && call.args.length === 2 && call.operands.length === 2;
    return createsRef && call.operands[1] === branch;
  };
  return isChained && earlier.some(keeps);
}

function deleteRemoteBranches(run: GitRun, workspace: Workspace): Loss[] {
  const [remote, ...refspecs] = run.call.operands;
  const emptied = refspecs.filter((refspec) => /^:./.test(refspec)).map((refspec) => refspec.slice(1));
  const targets = run.call.has("-d", "--delete") ? refspecs : emptied;
  if (targets.length === 0) return [];
  const refs = listRefs(run, workspace);
  return targets.flatMap((target): Loss[] => {
    if (target.startsWith("refs/tags/") || target === "tag" || refs.includes(`refs/tags/${target}`)) return [];
    const name = target.replace(/^refs\/heads\//, "");
    const copies = [`refs/remotes/${remote}/${name}`, `refs/heads/${name}`];
    const known = copies.find((ref) => refs.includes(ref));
    if (known === undefined) {
      const harm = `would delete the remote branch ${oneLine(name, 80)}, which is not known to be merged`;
      return [{ harm, advice: "Fetch it first, so that it can be checked" }];
    }
    const kept = refs.filter((ref) => !copies.includes(ref));
    if (isKeptEarlier(name, workspace)) return [];
    return describeBranch(`${remote}/${name}`, countOwnCommits(known, kept, run, workspace));
  });
}

function describeBranch(name: string, commits: number, verb = "delete"): Loss[] {
  if (commits === 0) return [];
  const count = commits === 1 ? "1 commit" : `${commits} commits`;
  const harm = `would ${verb} the branch ${oneLine(name, 80)}, with ${count} that no other branch has`;
  return [{ harm, advice: "Merge the branch first" }];
}
