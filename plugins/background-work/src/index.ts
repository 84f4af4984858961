import { definePlugin } from "@cuecard/core";
import { backgroundBlocks } from "./blocks.ts";
import { trackJobs } from "./jobs.ts";
import type { BackgroundWorkOptions } from "./options.ts";

export type { BackgroundWorkOptions };

export default definePlugin<BackgroundWorkOptions>({
  name: "background-work",
  apiVersion: 1,
  description: "Says how to run commands in the background, and names the running jobs after a compaction.",
  options: async () => (await import("./options.ts")).schema,
  when: { events: ["prompt", "after-tool", "stop"] },
  observe: trackJobs,
  blocks: backgroundBlocks,
});
