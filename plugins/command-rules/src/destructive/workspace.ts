import type { Git } from "./git.ts";
import { type GitRun, widenUnknown } from "./loss.ts";
import { findCheckout, isAtStake, readWork, type Work } from "./work.ts";

/** What an earlier run of git does to the work that its pathspecs select. */
interface Step {
  run: GitRun;
  pathspecs: string[];
  change(work: Work): Partial<Work>;
}

const SAVED = { isStaged: false, isUnstaged: false, isUntracked: false };

/**
 * The uncommitted work as it will be at some point in a command. After `git stash` there is less to lose, and after
 * `git add` a reset takes files that it would have left.
 */
export class Workspace {
  readonly git: Git;
  readonly command: string;
  /** The runs of git so far. */
  readonly earlier: GitRun[] = [];
  /** Whether each part of the command runs only if those before it succeeded. */
  readonly isChained: boolean;
  #steps: Step[] = [];

  constructor(git: Git, command: string) {
    this.git = git;
    this.command = command;
    const unquoted = command.trim().replace(/"[^"]*"|'[^']*'/g, "");
    this.isChained = !/;|\||(?<!&& *|\\)\n/.test(unquoted);
  }

  /** The work that pathspecs select, or with none all of it. */
  listWork(cwd: string, pathspecs: string[] = []): Work[] {
    let all = readWork(this.git, cwd, pathspecs);
    for (const step of all.length > 0 ? this.#steps : []) {
      if (findCheckout(step.run.cwd) !== findCheckout(cwd)) continue;
      const selected = step.pathspecs.length > 0 ? readWork(this.git, step.run.cwd, step.pathspecs) : all;
      const paths = new Set(selected.map(({ path }) => path));
      all = all.map((work) => (paths.has(work.path) ? { ...work, ...step.change(work) } : work));
    }
    return all.filter(isAtStake);
  }

  /** The full ref of the branch that is checked out; undefined where HEAD is detached. */
  readCurrentBranch(cwd: string): string | undefined {
    return this.git.tryRead(cwd, ["symbolic-ref", "--quiet", "HEAD"])?.trim();
  }

  /** Takes in a run of git. It starts no git until `listWork` is called. */
  follow(run: GitRun): void {
    this.earlier.push(run);
    const { call } = run;
    const add = (pathspecs: string[], change: Step["change"]): void =>
      void this.#steps.push({ run, pathspecs, change });
    if (call.has("--dry-run", "-p", "--patch")) return;

    if (call.subcommand === "add" && !call.has("-n")) {
      const isTrackedOnly = call.has("-u", "--update");
      add(widenUnknown(run, call.operands), (work) =>
        work.isUntracked && isTrackedOnly ? {} : { ...SAVED, isStaged: isAtStake(work) },
      );
    } else if (call.subcommand === "commit" && this.isChained) {
      // A hook may refuse a commit, so it counts only where the rest of the command waits for it.
      const takesFiles = call.has("-a", "--all") || call.operands.length > 0;
      add(call.operands, () => ({ isStaged: false, ...(takesFiles && { isUnstaged: false }) }));
    } else if (call.subcommand === "stash") {
      this.#followStash(run);
    } else if (unstages(run)) {
      // The first operand of a reset may be a commit, so it is taken to cover every file.
      add(call.subcommand === "reset" ? [] : widenUnknown(run, call.operands), (work) =>
        work.isStaged ? { ...SAVED, isUnstaged: !work.isNew, isUntracked: work.isNew } : {},
      );
    }
  }

  #followStash(run: GitRun): void {
    const { call } = run;
    const [verb = "push", ...rest] = call.beforeDashes === 0 ? ["push", ...call.operands] : call.operands;
    if (verb === "pop" || verb === "apply") {
      this.#steps = this.#steps.filter((step) => step.run.call.subcommand !== "stash");
    }
    if (verb !== "push" && verb !== "save") return;
    const takesUntracked = call.has("-u", "--include-untracked", "-a", "--all");
    const change = (work: Work): Partial<Work> => {
      if (call.has("-S", "--staged")) return { isStaged: false };
      return { ...SAVED, isUntracked: work.isUntracked && !takesUntracked };
    };
    this.#steps.push({ run, pathspecs: verb === "push" ? rest : [], change });
  }
}

function unstages({ call }: GitRun): boolean {
  if (call.subcommand === "reset") return !call.has("--hard", "--soft");
  return call.subcommand === "restore" && call.has("-S", "--staged") && !call.has("-W", "--worktree");
}
