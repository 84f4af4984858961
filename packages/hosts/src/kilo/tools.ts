import type { HostDefinition } from "../definition.ts";
import { tools as opencodeTools } from "../opencode/tools.ts";

export const tools: HostDefinition["tools"] = {
  ...opencodeTools,
  // Only its `start` action has a command. The others look at or stop a process that it has started.
  background_process: { command: "command", directory: "workdir", dialect: "powershell-on-windows" },
  notebook_read: { reads: ["path"] },
  notebook_edit: { writes: ["path"] },
  generate_image: { reads: ["image"], writes: ["path"] },
  semantic_search: { searches: "path" },
  repo_overview: {},
  board_post: {},
  board_read: {},
  chart: {},
  suggest: {},
  notify_user: {},
  open_plan: {},
  goal_report: {},
  schedule_wakeup: {},
  cancel_wakeup: {},
  kilo_local_recall: {},
  kilo_memory_recall: {},
};
