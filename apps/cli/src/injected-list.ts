import { relative } from "node:path";
import { oneLine } from "@cuecard/core";
import { listInjectedInClone, type Project } from "@cuecard/runtime";
import { shortenId } from "./conversation-ids.ts";
import { renderDuration, renderTime } from "./durations.ts";
import { type Paint, visible } from "./output.ts";

/** A spliced block as `--json` gives it. */
export interface ListedBlock {
  id: string;
  name: string;
  content: string;
  lifetime: string;
  /** Left out for a block that reaches every worktree. */
  worktree?: string;
  all: boolean;
  conversation?: string;
  setBy: "user" | "agent";
  agent?: { conversation: string; agent: string; host: string };
  setAt?: string;
  until?: string;
}

/** Another worktree's path as `--json` gives it: from the root of this one. */
export const locateWorktree = (project: Project, root: string): string =>
  relative(project.root, root).replaceAll("\\", "/") || ".";

/** The spliced blocks of all the clone's worktrees. */
export function listBlocks(project: Project): ListedBlock[] {
  return listInjectedInClone(project).map(({ root, block }) => {
    const { id, name, content, lifetime = "standing", conversation, byAgent, origin, until } = block;
    return {
      id,
      name,
      content,
      lifetime,
      all: root === undefined,
      ...(root !== undefined && { worktree: locateWorktree(project, root) }),
      ...(conversation !== undefined && { conversation }),
      setBy: byAgent ? "agent" : "user",
      ...(origin?.agent && { agent: origin.agent }),
      ...(origin && { setAt: new Date(origin.at).toISOString() }),
      ...(until !== undefined && { until: new Date(until).toISOString() }),
    };
  });
}

/** Whom a block reaches, and for how long. */
export function describeReach({ conversation, worktree, until, lifetime }: Omit<ListedBlock, "content">): string {
  const place = worktree === undefined ? "every worktree" : worktree === "." ? "this worktree" : worktree;
  return [
    conversation === undefined ? place : `conversation ${shortenId(conversation)}`,
    ...(lifetime === "once" ? ["once"] : []),
    ...(until ? [`${renderDuration(Date.parse(until) - Date.now())} left`] : []),
  ].join(", ");
}

export function renderBlocks(blocks: ListedBlock[], paint: Paint): string {
  const entries = blocks.map((block) => {
    const { name, content, setBy, agent, setAt } = block;
    const who =
      setBy === "user" ? "the user" : `an agent${agent ? ` (${agent.host}, ${shortenId(agent.conversation)})` : ""}`;
    const origin = `Set by ${who}${setAt ? ` at ${renderTime(setAt)}` : ""}.`;
    const [heading, ...details] = [`${name} (${describeReach(block)})`, origin, oneLine(content, 78)].map((line) =>
      visible(oneLine(line)),
    );
    return [paint("bold", heading ?? ""), ...details].join("\n  ");
  });
  return entries.join("\n\n") || "No block has been injected.";
}
