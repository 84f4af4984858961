import type { Host } from "@cuecard/core";

export const pi: Host = {
  id: "pi",
  title: "pi",
  contextPoints: ["request"],
  ask: true,
  stop: true,
  userMessages: true,
  subagents: "none",
  reportsWindow: true,
  planMode: false,
  loadsRules: ["agents-md-above"],
  instructionLoaders: [
    {
      files: ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"],
      on: ["start"],
      firstOnly: true,
    },
  ],
  hookFiles: [".pi/extensions/cuecard.js"],
  subdirectories: false,
  launch: ["pi"],
};
