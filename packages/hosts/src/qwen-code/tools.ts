import type { HostDefinition } from "../definition.ts";

export const tools: HostDefinition["tools"] = {
  read_file: { reads: ["file_path"] },
  write_file: { writes: ["file_path"] },
  edit: { writes: ["file_path"] },
  notebook_edit: { writes: ["notebook_path"] },
  run_shell_command: { command: "command", directory: "directory" },
  monitor: { command: "command", directory: "directory" },
  grep_search: { searches: "path" },
  glob: { searches: "path" },
  list_directory: { searches: "path" },
  agent: {},
  "mcp__cuecard__*": { effect: "unknown" },
  todo_write: { hooks: "after" },
  ask_user_question: { hooks: "after" },
  exit_plan_mode: { hooks: "after" },
  "mcp__*": { effect: "unknown", hooks: "none" },
  "*": { hooks: "none" },
};
