import type { HostDefinition } from "../definition.ts";

export const tools: HostDefinition["tools"] = {
  Bash: { command: "command", dialect: "powershell-on-windows" },
  apply_patch: { patch: "command" },
  "mcp__cuecard__*": { effect: "unknown" },
  "mcp__*": { effect: "unknown", hooks: "none" },
  "*": { hooks: "none" },
};
