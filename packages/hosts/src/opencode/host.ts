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
  instructionLoaders: [
    { files: ["AGENTS.md"], on: ["start"] },
    { files: ["CLAUDE.md"], on: ["start"], unless: ["AGENTS.md"] },
    { files: ["AGENTS.md", "CLAUDE.md"], on: ["read"], firstOnly: true },
    {
      files: [],
      on: ["start"],
      setting: {
        key: "instructions",
        files: ["opencode.jsonc", "opencode.json", ".opencode/opencode.json", "~/.config/opencode/opencode.json"],
      },
    },
  ],
  hookFiles: [".opencode/plugins/cuecard.js"],
  subdirectories: true,
  launch: ["opencode", "--prompt"],
};
