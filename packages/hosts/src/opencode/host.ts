import type { Host } from "@cuecard/core";

export const opencode: Host = {
  id: "opencode",
  title: "OpenCode",
  contextPoints: ["request"],
  ask: false,
  stop: true,
  userMessages: true,
  subagents: "empty",
  reportsWindow: true,
  planMode: true,
  todoTool: "todowrite",
  loadsRules: ["agents-md-above", "agents-md-below"],
  hookFiles: [".opencode/plugins/cuecard.js"],
  subdirectories: true,
  launch: ["opencode", "--prompt"],
};
