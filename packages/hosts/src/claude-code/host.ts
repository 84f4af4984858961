import type { Host } from "@cuecard/core";

export const claudeCode: Host = {
  id: "claude-code",
  title: "Claude Code",
  contextPoints: ["start", "prompt", "before-tool", "after-tool", "compacted"],
  cap: { size: 10_000, unit: "utf16" },
  ask: true,
  stop: true,
  userMessages: true,
  subagents: "empty",
  reportsWindow: true,
  planMode: true,
  todoTool: "TodoWrite",
  background: "Run a long command with Bash's run_in_background; you are told when it ends.",
  loadsRules: ["claude-rules", "claude-md", "agents-md-above", "agents-md-below"],
  hookFiles: [".claude/settings.json", ".claude/settings.local.json"],
  subdirectories: true,
  launch: ["claude"],
};
