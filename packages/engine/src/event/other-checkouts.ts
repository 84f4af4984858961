import { isAbsolute, resolve } from "node:path";
import type { Action, Verdict } from "@cuecard/core";
import { findWorktree, isWithin, realPath, relativePath } from "@cuecard/files";
import { mapPaths } from "../action/map-paths.ts";
import type { ProjectFiles } from "../project-files.ts";
import { Transaction } from "../state/transaction.ts";
import { ConversationState } from "./conversation-state.ts";
import { stands } from "./judge.ts";
import { judgeByOwnGuards } from "./own-guards.ts";
import { createScope, type EventScope } from "./plugin-context.ts";
import { type Outcome, runGuards } from "./run-plugins.ts";

const MOST_CHECKOUTS = 8;

/**
 * The verdicts of other checkouts on a call. A path is judged by the checkout that it lies in, wherever the agent
 * stands. And the guards of a worktree that the conversation has left, such as its plan mode, follow it.
 */
export async function judgeInOtherCheckouts(scope: EventScope, action: Action): Promise<Outcome[]> {
  const { project, record } = scope.conversation;
  const earlier = (record.earlierRoots ?? []).flatMap((root) => project.openNeighbour(root) ?? []);
  const touched = findTouchedCheckouts(project, action).filter(
    ({ root }) => !earlier.some((each) => each.root === root),
  );
  const outcomes: Outcome[] = [];
  for (const files of earlier) outcomes.push(...(await judgeIn(files, scope, action)));
  for (const files of touched.slice(0, MOST_CHECKOUTS)) {
    outcomes.push(...(await judgeIn(files, scope, keepPathsIn(files.root, project.root, action))));
  }
  if (touched.length <= MOST_CHECKOUTS || action.writes.length === 0) return outcomes;
  const reason = `This touches more than ${MOST_CHECKOUTS} other checkouts, too many to check against their guards.`;
  return [...outcomes, { name: "cuecard", verdict: { decision: "ask", reason } }];
}

function findTouchedCheckouts(project: ProjectFiles, action: Action): ProjectFiles[] {
  const unlisted = action.unlistedWrites?.flatMap(({ paths }) => paths) ?? [];
  const wholeDirectories = [...(action.trees ?? []), ...unlisted];
  const files = [...action.writes, ...(action.shows ?? action.reads), ...(action.mentions ?? [])];
  const directories = new Set([
    ...wholeDirectories.map((path) => resolve(project.root, path)),
    ...files.map((path) => resolve(project.root, path, "..")),
  ]);
  const own = findWorktree(project.root)?.root;
  const found = new Map<string, ProjectFiles>();
  for (const directory of directories) {
    const isOwn = findWorktree(directory)?.root === own && (own !== undefined || isWithin(project.root, directory));
    const neighbour = isOwn ? undefined : project.openNeighbour(realPath(directory));
    if (neighbour) found.set(neighbour.root, neighbour);
  }
  return [...found.values()];
}

/** The part of a call that touches the checkout at `root`. Its programs count only as far as they name a path there. */
function keepPathsIn(root: string, from: string, action: Action): Action {
  const { programs: _programs, wrappers: _wrappers, invokes: _invokes, ...rest } = action;
  const part = mapPaths(rest, (path) =>
    isWithin(root, realPath(resolve(from, path))) || isWithin(root, resolve(from, path)) ? [path] : [],
  );
  const mayChange = Boolean(part.mentions?.length || part.unlistedWrites?.some(({ paths }) => paths.length > 0));
  return { ...part, effect: part.writes.length > 0 ? "changes" : mayChange ? "unknown" : "none" };
}

/** A path that is relative to `from`, or absolute, as the plugins of the project at `to` are shown it. */
function respell(path: string, from: string, to: string): string {
  const absolute = resolve(from, path);
  if (isWithin(to, absolute)) return relativePath(to, absolute) || ".";
  return isAbsolute(path) ? path : absolute.replaceAll("\\", "/");
}

/** Runs another project's guards on its own state, and saves nothing there. */
async function judgeIn(
  files: ProjectFiles,
  { conversation, event, cwd }: EventScope,
  given: Action,
): Promise<Outcome[]> {
  const { id, timedOut, project: own } = conversation;
  const project = { ...own, ...files };
  const config = await project.loadConfig({ dryRun: true, conversation: id });
  if (!config.enabled) return [];
  const transaction = new Transaction(project.store);
  const other = new ConversationState({ project, config, id, mode: "dry-run", timedOut, transaction });
  const action = mapPaths(given, (path) => [respell(path, own.root, project.root)]);
  const scope = createScope(other, other.agent(event.agent), { ...event, action }, cwd);

  const engines = judgeByOwnGuards(other, action).map((verdict) => ({ name: "cuecard", verdict }));
  return [...engines, ...(await runGuards(scope))].flatMap(({ name, verdict }): Outcome[] => {
    // A refusal that is made once cannot be noted as made there, so it would be made for ever.
    if (!verdict || verdict.once !== undefined || !stands(other, action, name, verdict)) return [];
    const paths = (verdict.paths ?? action.writes).map((path) => respell(path, project.root, own.root));
    const moved: Verdict = { decision: verdict.decision, reason: `In ${project.root}: ${verdict.reason}`, paths };
    return [{ name, verdict: moved }];
  });
}
