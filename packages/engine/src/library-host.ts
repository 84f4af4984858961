import type { Host } from "@cuecard/core";

/** An agent loop of one's own, which can do whatever a host can. */
export const LIBRARY_HOST: Host = {
  id: "library",
  title: "Library",
  contextPoints: ["start", "prompt", "before-tool", "after-tool", "compacted", "request"],
  ask: true,
  stop: true,
  userMessages: true,
  subagents: "empty",
  reportsWindow: false,
  planMode: false,
  loadsRules: [],
  hookFiles: [],
  subdirectories: true,
};

/** The tags that agent loops commonly wrap context in. */
export const LIBRARY_WRAPPER_TAGS: readonly string[] = ["system-reminder", "hook_context"];
