import type { Host } from "@cuecard/core";

export const cursor: Host = {
  id: "cursor",
  title: "Cursor",
  // Context at the start is reported lost in some versions, and at a prompt it is not documented.
  contextPoints: ["after-tool"],
  // A longer text is dropped whole.
  cap: { size: 10_000, unit: "utf16" },
  // Told to ask before a tool, it runs the tool.
  ask: false,
  stop: true,
  userMessages: false,
  // Each subagent looks like a conversation of its own.
  subagents: "empty",
  // It names the window only at a compaction.
  reportsWindow: false,
  window: 200_000,
  planMode: false,
  loadsRules: ["agents-md-above", "agents-md-below"],
  instructionLoaders: [
    { files: ["AGENTS.md"], on: ["start", "read"] },
    { files: [".cursor/rules/**/*.mdc"], on: ["start", "read", "mention"], scoped: true },
  ],
  hookFiles: [".cursor/hooks.json"],
  subdirectories: false,
  launch: ["cursor-agent"],
};
