import type { Context, Job } from "@cuecard/core";

/** The conversation's state is a list of these. */
interface RunningJob extends Job {
  /** The agent that started it. */
  agent: string;
}

/** Follows jobs as they start and end. The context's state lists the ids of those whose start is still in it. */
export function trackJobs({ event, state }: Context<unknown>): void {
  // A host that was restarted has lost its jobs, and says nothing of them.
  const restarted = event.kind === "start" && event.source === "resume";
  if (!restarted && !event.jobs?.length) return;
  const before = state.conversation.get<RunningJob[]>() ?? [];
  const running = new Map(restarted ? [] : before.map((job) => [job.id, job]));
  const started: string[] = [];
  for (const job of event.jobs ?? []) {
    if (job.status === "ended") running.delete(job.id);
    else {
      if (!running.has(job.id)) started.push(job.id);
      running.set(job.id, { agent: event.agent, ...job, ...running.get(job.id) });
    }
  }
  state.conversation.set([...running.values()]);
  if (started.length > 0) {
    const remembered = state.context.get<string[]>() ?? [];
    state.context.set([...remembered, ...started].filter((id) => running.has(id)));
  }
}

/** This agent's running jobs whose start a compaction has taken from its context. */
export function forgottenJobs({ event, state }: Context<unknown>): Job[] {
  const remembered = state.context.get<string[]>() ?? [];
  const running = state.conversation.get<RunningJob[]>() ?? [];
  return running.filter(({ id, agent }) => agent === event.agent && !remembered.includes(id));
}
