import type { HostDefinition } from "../definition.ts";

export const tools: HostDefinition["tools"] = {
  read: { reads: ["path"] },
  write: { writes: ["path"] },
  edit: { writes: ["path"] },
  bash: { command: "command" },
  grep: { searches: "path" },
  find: { searches: "path" },
  ls: { searches: "path" },
};
