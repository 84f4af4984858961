import type { Host } from "@cuecard/core";

const RULE_FILES = "*.{md,markdown,txt}";

export const cline: Host = {
  id: "cline",
  title: "Cline CLI",
  contextPoints: ["request"],
  // A plugin can ask for an approval, but cannot give its reason, and auto-approval answers for the user.
  ask: false,
  stop: true,
  userMessages: false,
  subagents: "empty",
  reportsWindow: false,
  window: 128_000,
  planMode: true,
  loadsRules: ["agents-md-above"],
  instructionLoaders: [
    {
      files: ["AGENTS.md", ".clinerules", `.clinerules/${RULE_FILES}`, `.cline/rules/${RULE_FILES}`],
      on: ["start"],
      startDirectoryOnly: true,
    },
  ],
  hookFiles: [".cline/plugins/cuecard.js"],
  subdirectories: true,
  launch: ["cline", "--tui"],
};
