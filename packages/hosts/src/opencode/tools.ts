import type { HostDefinition } from "../definition.ts";

export const tools: HostDefinition["tools"] = {
  read: { reads: ["filePath"] },
  write: { writes: ["filePath"] },
  edit: { writes: ["filePath"] },
  multiedit: { writes: ["filePath"] },
  apply_patch: { patch: "patchText" },
  bash: { command: "command", directory: "workdir", dialect: "powershell-on-windows" },
  grep: { searches: "path" },
  glob: { searches: "path" },
  list: { searches: "path" },
  lsp: {},
  codesearch: {},
  todowrite: {},
  todoread: {},
  task: {},
  question: {},
  skill: {},
  webfetch: {},
  websearch: {},
  plan_enter: {},
  plan_exit: {},
};
