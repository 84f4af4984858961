import type { Host } from "@cuecard/core";

export const copilot: Host = {
  id: "copilot",
  title: "GitHub Copilot",
  // The CLI drops on a resume what it was given at the start or before a tool. Only VS Code gets context at the start.
  contextPoints: ["start", "prompt", "after-tool"],
  // After a tool it cuts the text of all hooks together at 10,240.
  cap: { size: 10_000, unit: "utf16" },
  ask: true,
  stop: true,
  // Its terminal shows them only in passing, as progress, and its other clients not at all.
  userMessages: false,
  subagents: "empty",
  // It names the window only at a compaction. This is the size that it assumes for a model that it does not know.
  reportsWindow: false,
  window: 128_000,
  planMode: true,
  background: "Run a long command with the shell tool's async mode; you are told when it ends.",
  loadsRules: ["agents-md-above"],
  instructionLoaders: [
    { files: ["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"], on: ["start"], imports: true },
    { files: ["GEMINI.md"], on: ["start"] },
    // Of a rule that names some files it lists only the path.
    { files: [".claude/rules/**/*.md", ".github/instructions/**/*.instructions.md"], on: ["start"], scoped: true },
  ],
  hookFiles: [".github/hooks/cuecard.json"],
  subdirectories: true,
  launch: ["copilot", "--interactive"],
};
