import type { HostDefinition } from "../definition.ts";

// The inputs of the file tools are not documented, so each name that has been reported is read.
const PATH_KEYS = ["file_path", "path", "target_file"];

export const tools: HostDefinition["tools"] = {
  Read: { reads: PATH_KEYS },
  Write: { writes: PATH_KEYS },
  Delete: { writes: PATH_KEYS },
  Shell: { command: "command", directory: "cwd", dialect: "powershell-on-windows" },
  Grep: { searches: "file_path" },
  Task: {},
  WebSearch: {},
  WebFetch: {},
};
