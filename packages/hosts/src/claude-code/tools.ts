import type { HostDefinition } from "../definition.ts";

export const tools: HostDefinition["tools"] = {
  Read: { reads: ["file_path"] },
  Write: { writes: ["file_path"] },
  Edit: { writes: ["file_path"] },
  MultiEdit: { writes: ["file_path"] },
  NotebookEdit: { writes: ["file_path", "notebook_path"] },
  Bash: { command: "command" },
  PowerShell: { command: "command", dialect: "powershell" },
  Monitor: { command: "command" },
  Grep: { searches: "path" },
  Glob: { searches: "path" },
  TodoWrite: { hooks: "after" },
  AskUserQuestion: { hooks: "after" },
  ExitPlanMode: { hooks: "after" },
  EnterPlanMode: { hooks: "after" },
  TaskStop: { hooks: "after" },
  KillShell: { hooks: "after" },
  "mcp__cuecard__*": { effect: "unknown" },
  "mcp__*": { effect: "unknown", hooks: "none" },
  "*": { hooks: "none" },
};
