import type { HostDefinition } from "../definition.ts";

/** The arguments are those that `describeCalls` gives, since Cline takes each input in many shapes. */
export const tools: HostDefinition["tools"] = {
  read_files: { reads: ["paths"] },
  editor: { writes: ["path"] },
  apply_patch: { patch: "input" },
  run_commands: { command: "command", dialect: "powershell-on-windows" },
  search_codebase: { toAction: () => ({ searches: ["."] }) },
  fetch_web_content: {},
  skills: {},
  ask_question: {},
  submit_and_exit: {},
  switch_to_act_mode: {},
  // The agents that these start have hooks of their own.
  spawn_agent: {},
  "subagent_*": {},
  "team_*": {},
};
