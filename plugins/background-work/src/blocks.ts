import { type Block, type Context, type Job, oneLine } from "@cuecard/core";
import { forgottenJobs } from "./jobs.ts";
import type { BackgroundWorkOptions } from "./options.ts";

const SHOWN_CHARACTERS = 120;

export function backgroundBlocks(context: Context<BackgroundWorkOptions>): Block[] {
  const { background } = context.host;
  if (!background) return [];
  // A subagent ends with its answer, so it cannot come back to a job that it leaves running.
  const usage: Block = { id: "usage", name: "Background work", content: background, audience: "main" };
  const jobs = forgottenJobs(context);
  return jobs.length > 0 ? [usage, jobsBlock(jobs, context.options.limit)] : [usage];
}

function jobsBlock(jobs: Job[], limit: number): Block {
  const lines = ["Started earlier and still running:", ...jobs.slice(-limit).map(renderJob)];
  if (jobs.length > limit) lines.push(`And ${jobs.length - limit} older.`);
  return { id: "jobs", name: "Background jobs", content: lines.join("\n") };
}

function renderJob({ id, command, output }: Job): string {
  const what = command ? `: ${oneLine(command, SHOWN_CHARACTERS)}` : "";
  return `- ${oneLine(id)}${what}${output ? ` (output in ${oneLine(output)})` : ""}`;
}
