import type { Host } from "@cuecard/core";

export const codex: Host = {
  id: "codex",
  title: "Codex",
  contextPoints: ["start", "prompt", "before-tool", "after-tool", "compacted"],
  cap: { size: 10_000, unit: "bytes" },
  ask: false,
  stop: true,
  userMessages: true,
  subagents: "inherited",
  reportsWindow: true,
  planMode: true,
  background: "Run a long command with exec_command and a short yield_time_ms, then poll it with write_stdin.",
  loadsRules: ["agents-md-above"],
  instructionLoaders: [{ files: ["AGENTS.override.md", "AGENTS.md"], on: ["start"], firstOnly: true }],
  hookFiles: [".codex/hooks.json"],
  subdirectories: true,
  launch: ["codex"],
};
