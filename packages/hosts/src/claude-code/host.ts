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
  instructionLoaders: [
    {
      files: ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
      on: ["start", "read", "write", "mention", "shell-read"],
      imports: true,
      confines: ["imports"],
    },
    {
      files: [".claude/rules/**/*.md"],
      on: ["start", "read", "write", "mention", "shell-read"],
      scoped: true,
      imports: true,
      confines: ["links", "imports"],
    },
    {
      files: ["AGENTS.md", ".claude/AGENTS.md"],
      on: ["start", "read", "mention"],
      unless: ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
      imports: true,
      confines: ["imports"],
    },
  ],
  hookFiles: [".claude/settings.json", ".claude/settings.local.json"],
  subdirectories: true,
  launch: ["claude"],
};
