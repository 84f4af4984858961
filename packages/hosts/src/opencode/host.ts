import type { Host, InstructionLoader } from "@cuecard/core";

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
  instructionLoaders: listInstructionLoaders([
    "opencode.jsonc",
    "opencode.json",
    ".opencode/opencode.json",
    "~/.config/opencode/opencode.json",
  ]),
  hookFiles: [".opencode/plugins/cuecard.js"],
  subdirectories: true,
  launch: ["opencode", "--prompt"],
};

/** How OpenCode and the hosts that are built on it load instruction files. Only their settings files differ. */
export function listInstructionLoaders(settingsFiles: string[]): InstructionLoader[] {
  return [
    { files: ["AGENTS.md"], on: ["start"] },
    { files: ["CLAUDE.md"], on: ["start"], unless: ["AGENTS.md"] },
    { files: ["AGENTS.md", "CLAUDE.md"], on: ["read"], firstOnly: true },
    { files: [], on: ["start"], setting: { key: "instructions", files: settingsFiles } },
  ];
}
