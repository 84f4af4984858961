import { definePlugin, type Event, type FullContext, MAIN_AGENT } from "@cuecard/core";
import { codes } from "./codes.ts";
import type { RecapOptions } from "./options.ts";
import { isRecapDue } from "./recap/due.ts";

export type { RecapOptions };

export default definePlugin<RecapOptions>({
  name: "recap",
  apiVersion: 1,
  description: "Brings back what the user said and where the work stood, after a compaction or on another host.",
  codes,
  options: async () => (await import("./options.ts")).schema,

  async observe(context) {
    if (!isWorthRecording(context.event)) return;
    const { recordEvent } = await import("./recording/record-event.ts");
    await recordEvent(context);
  },

  async blocks(context) {
    if (context.event.agent !== MAIN_AGENT) return [];
    if (isRecapDue(context)) return (await import("./recap/recap-block.ts")).makeRecapBlocks(context);
    if (isFreshStart(context)) return (await import("./recap/hint-block.ts")).makeHintBlocks(context);
    return [];
  },

  commands: async () => (await import("./commands/index.ts")).commands,
});

/** Most events are reads and searches, for which no more code is loaded and no record is opened. */
function isWorthRecording({ kind, agent, action, fork, answers, approvedPlan, todos }: Event): boolean {
  if (fork) return true;
  if (kind === "before-tool") return false;
  if (kind !== "after-tool") return agent === MAIN_AGENT;
  return Boolean(action?.writes.length || action?.command || answers || approvedPlan || todos);
}

function isFreshStart({ event }: FullContext<RecapOptions>): boolean {
  return event.kind === "start" && event.source !== "resume" && !event.fork;
}
