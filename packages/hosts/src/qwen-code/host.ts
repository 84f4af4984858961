import type { Host } from "@cuecard/core";

export const qwenCode: Host = {
  id: "qwen-code",
  title: "Qwen Code",
  // Context given at a start or a compaction goes into the system prompt, where the next start replaces it.
  contextPoints: ["prompt", "after-tool"],
  // With a hook's text, a result may reach twice its tool's limit, which is 20,000 or more. Escaping needs room too.
  cap: { size: 16_000, unit: "utf16" },
  // Outside its terminal interface a question loses its reason, and hangs a subagent. A hook cannot tell where it is.
  ask: false,
  stop: true,
  // It shows a hook's message only at a stop, and never in its JSON output.
  userMessages: false,
  subagents: "empty",
  reportsWindow: true,
  planMode: true,
  todoTool: "todo_write",
  background: "Run a long command with run_shell_command's is_background.",
  loadsRules: ["agents-md-above"],
  instructionLoaders: [
    {
      files: ["QWEN.md", "AGENTS.md"],
      on: ["start"],
      imports: true,
      setting: { key: "context.fileName", files: [".qwen/settings.json", "~/.qwen/settings.json"] },
    },
  ],
  hookFiles: [".qwen/settings.json"],
  subdirectories: false,
  launch: ["qwen", "--prompt-interactive"],
};
