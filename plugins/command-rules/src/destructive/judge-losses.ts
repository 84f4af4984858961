import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Action, FullContext, Program, Verdict } from "@cuecard/core";
import { findWorktree, parseGitCall } from "@cuecard/files";
import { listPrograms } from "../programs.ts";
import type { CommandRulesOptions } from "../rule.ts";
import { expandAlias } from "./aliases.ts";
import { listCreatedFiles } from "./created-files.ts";
import { findDeletedWork } from "./deleted-work.ts";
import { findDiscardedWork, findShownOver } from "./discarded-work.ts";
import { Git, GitFailure } from "./git.ts";
import type { GitRun, Loss } from "./loss.ts";
import { findForcedPush, findLostHistory } from "./lost-history.ts";
import { createCoverTest } from "./places.ts";
import { askAbout } from "./wording.ts";
import { Workspace } from "./workspace.ts";

const MAX_QUESTIONS = 5;

/** The preset `destructive`: a question for each part of a command that would lose something. */
export function judgeLosses(action: Action, context: FullContext<CommandRulesOptions>): Verdict[] {
  const workspace = new Workspace(new Git(context.env), action.command ?? "");
  const verdicts: Verdict[] = [];
  const moved: string[] = [];
  for (const program of groupDeletions(action, context.root)) {
    const isMoved = createCoverTest(moved);
    const losses = findLosses(program, action, context, workspace).flatMap((loss): Loss[] => {
      if (!("files" in loss)) return [loss];
      const files = loss.files.filter((path) => !isMoved(path));
      return files.length > 0 ? [{ files }] : [];
    });
    verdicts.push(...losses.map((loss) => askAbout(loss, program.argv, context.root)));
    moved.push(...(program.moves ?? []));
    if (verdicts.length >= MAX_QUESTIONS) break;
  }
  return verdicts;
}

/** The programs in order. The passes of a loop that deletes are joined, so that git is asked once for them all. */
function groupDeletions(action: Action, root: string): Program[] {
  const grouped: Program[] = [];
  for (const program of listPrograms(action)) {
    const last = grouped.at(-1);
    const repeats = last?.deletes && program.deletes && last.argv[0] === program.argv[0] && !parseGitCall(last.argv);
    if (!repeats) grouped.push({ ...program });
    else {
      last.argv = [...last.argv, ...program.argv.filter((word) => word.startsWith("-"))];
      last.deletes = [...(last.deletes ?? []), ...(program.deletes ?? [])];
      last.mayDelete = [...(last.mayDelete ?? []), ...(program.mayDelete ?? [])];
    }
  }
  // An action that a host or a library made itself names its deletions only as a whole.
  if (grouped.length > 0 || !action.deletes) return grouped;
  const command = action.command ?? "";
  // Of several programs, the first need not be the one that deletes.
  const argv = /[;&|\n]/.test(command) ? [] : command.split(/\s+/, 1);
  return [{ argv, effect: "changes", deletes: action.deletes.map((path) => resolve(root, path)) }];
}

function findLosses(
  program: Program,
  action: Action,
  context: FullContext<CommandRulesOptions>,
  workspace: Workspace,
): Loss[] {
  try {
    const call = parseGitCall(program.argv);
    if (!call) return judgeDeletion(program, context, workspace);
    // Where the directory is not known, the one that the agent is in is the likeliest.
    const run = { call, cwd: program.cwd ?? context.cwd, unexpanded: program.unexpanded ?? [] };
    const runs = program.effect === "unknown" ? expandAlias(run, workspace.git) : [run];
    const writes = action.writes.map((path) => resolve(context.root, path));
    return runs.flatMap((each) => judgeGit(each, writes, workspace));
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    const harm = `may lose work, and that could not be checked because ${error.message}`;
    return [{ harm, advice: "Look at git status first" }];
  }
}

function judgeDeletion(program: Program, context: FullContext<CommandRulesOptions>, workspace: Workspace): Loss[] {
  const { argv, deletes = [], mayDelete = [] } = program;
  if (deletes.length + mayDelete.length === 0) return [];
  const isPlainRemoval = /^(rm|unlink)$/.test(argv[0] ?? "") && !argv.some((word) => /^-\w*[rR]|^--rec/.test(word));
  const created = new Set(isPlainRemoval ? listCreatedFiles(context) : []);
  const isOwnFile = (path: string): boolean => created.has(path) && workspace.command.includes(basename(path));
  return findDeletedWork({ deletes: deletes.filter((path) => !isOwnFile(path)), mayDelete }, context, workspace);
}

function judgeGit(run: GitRun, writes: string[], workspace: Workspace): Loss[] {
  if (run.call.has("--help")) return [];
  const losses = findForcedPush(run);
  if (usesOtherRepository(run, workspace.command)) {
    const harm = "may lose work, and that could not be checked because it is given a git directory of its own";
    if (mayDiscard(run)) losses.push({ harm, advice: "Look at git status first" });
  } else if (existsSync(run.cwd) && findWorktree(run.cwd)) {
    const work = [...findDiscardedWork(run, workspace), ...findShownOver(run, writes, workspace)];
    losses.push({ files: work.map(({ path }) => path) }, ...findLostHistory(run, workspace));
  }
  workspace.follow(run);
  return losses;
}

function usesOtherRepository({ call, cwd }: GitRun, command: string): boolean {
  const option = /--git-dir[= ](\S+)/.exec(call.globals.join(" "));
  const named = (option ?? /\bGIT_DIR=(\S+)/.exec(command))?.[1];
  if (named !== undefined && resolve(cwd, named) !== findWorktree(cwd)?.gitDirectory) return true;
  return /\bGIT_WORK_TREE=(?!\.\s)/.test(command);
}

function mayDiscard({ call }: GitRun): boolean {
  if (call.subcommand === "restore" || (call.subcommand === "checkout" && call.beforeDashes !== undefined)) return true;
  return /^(reset|clean|checkout|switch|branch)$/.test(call.subcommand) && call.has("--hard", "-f", "--force", "-D");
}
