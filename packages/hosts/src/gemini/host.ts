import type { Host } from "@cuecard/core";

export const gemini: Host = {
  id: "gemini",
  title: "Gemini CLI",
  // Context given at the start makes a later resume drop the first prompt.
  contextPoints: ["prompt", "after-tool"],
  // The last 32,000 characters of a long shell result survive; the rest is room for escaped angle brackets.
  cap: { size: 24_000, unit: "bytes" },
  ask: false,
  stop: true,
  userMessages: true,
  subagents: "indistinct",
  reportsWindow: false,
  window: 1_048_576,
  // It has one, but no hook is told when it begins or ends.
  planMode: false,
  todoTool: "write_todos",
  background: "Run a long command with run_shell_command's is_background.",
  loadsRules: [],
  instructionLoaders: [
    {
      files: ["GEMINI.md"],
      on: ["start", "read", "write", "mention"],
      imports: true,
      setting: { key: "context.fileName", files: [".gemini/settings.json", "~/.gemini/settings.json"] },
    },
  ],
  hookFiles: [".gemini/settings.json"],
  subdirectories: false,
  launch: ["gemini", "--prompt-interactive"],
};
