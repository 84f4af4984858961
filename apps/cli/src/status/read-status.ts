import { type Diagnostic, diagnosticOf, type StatusReport } from "@cuecard/core";
import { findWorktree, readBranch } from "@cuecard/files";
import {
  type AgentSummary,
  collectStatus,
  listConversations,
  listOtherWorktrees,
  type Project,
  toEngine,
} from "@cuecard/runtime";
import { findProject, type Invocation, requireProject } from "../cli-command.ts";
import { disabledStatus } from "../disabled-status.ts";
import { type ListedBlock, listBlocks, locateWorktree } from "../injected-list.ts";

export interface AgentStatus extends Pick<AgentSummary, "id" | "blocks" | "compactions" | "refusals"> {
  live: boolean;
  lastEvent: string;
  tokens: number;
}

export interface ConversationStatus extends AgentStatus {
  host: string;
  worktree: string;
  task?: string;
  subagents: AgentStatus[];
}

export interface WorktreeStatus {
  path: string;
  branch?: string;
  allowed: { path: string; until: string }[];
  /** What the plugins report, for a person and by plugin. */
  lines: string[];
  plugins: Record<string, object>;
}

/** The keys of `status --json`. */
export interface CloneStatus {
  conversations: ConversationStatus[];
  worktrees: WorktreeStatus[];
  injected: Omit<ListedBlock, "content">[];
}

/** What goes on in the clone. With `includeEnded`, it also has the conversations that ended in the last day. */
export async function readStatus(
  invocation: Invocation,
  includeEnded: boolean,
): Promise<{ root: string; data: CloneStatus; status: Diagnostic[] }> {
  const project = await requireProject(invocation);
  const status = [...project.config.problems, ...disabledStatus(project)];
  const worktrees: WorktreeStatus[] = [];
  const tasks: NonNullable<StatusReport["tasks"]> = [];
  const others = listOtherWorktrees(project).filter(({ isRemoved }) => !isRemoved);
  for (const { root } of [project, ...others]) {
    try {
      const opened = root === project.root ? project : await findProject({ ...invocation, cwd: root });
      if (opened?.root !== root) continue;
      const { reports, diagnostics } = await collectStatus(opened, invocation.cwd);
      worktrees.push(describeWorktree(locateWorktree(project, root), opened, reports));
      tasks.push(...Object.values(reports).flatMap((report) => report.tasks ?? []));
      status.push(...diagnostics);
    } catch (error) {
      // One worktree that cannot be read must not hide the others.
      status.push({ ...diagnosticOf(error, "command_failed"), severity: "warning", target: root });
    }
  }

  const isShown = ({ isLive }: AgentSummary): boolean => isLive || includeEnded;
  const conversations = listConversations(project)
    .filter(isShown)
    .map((each): ConversationStatus => {
      const held = new Set(tasks.filter(({ conversation }) => conversation === each.id).map(({ text }) => text));
      return {
        ...describeAgent(each),
        host: each.host,
        worktree: locateWorktree(project, each.root),
        ...(held.size > 0 && { task: [...held].join("; ") }),
        subagents: each.subagents.filter(isShown).map(describeAgent),
      };
    });
  const injected = listBlocks(project).map(({ content: _content, ...block }) => block);
  const distinct = new Map(status.map((diagnostic) => [diagnostic.message, diagnostic]));
  return { root: project.root, data: { conversations, worktrees, injected }, status: [...distinct.values()] };
}

function describeAgent({ id, isLive, lastEventAt, blocks, compactions, refusals }: AgentSummary): AgentStatus {
  const tokens = blocks.reduce((sum, block) => sum + block.tokens, 0);
  return { id, live: isLive, lastEvent: new Date(lastEventAt).toISOString(), blocks, tokens, compactions, refusals };
}

function describeWorktree(path: string, project: Project, reports: Record<string, StatusReport>): WorktreeStatus {
  const worktree = findWorktree(project.root);
  const branch = worktree && readBranch(worktree);
  return {
    path,
    ...(branch && { branch }),
    allowed: toEngine(project)
      .allowances()
      .map((each) => ({ path: each.path, until: new Date(each.until).toISOString() })),
    lines: Object.values(reports).flatMap(({ lines = [] }) => lines),
    plugins: Object.fromEntries(Object.entries(reports).map(([name, { data = {} }]) => [name, data])),
  };
}
