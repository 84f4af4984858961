import type { HostDefinition } from "../definition.ts";
import { asTexts } from "../shared/fields.ts";
import { resolveEditedPath, resolvePath } from "./resolve-path.ts";

const isGlobOrDirectory = (path: string): boolean => /[*?{]|\/$/.test(path);

export const tools: HostDefinition["tools"] = {
  read_file: { reads: ["file_path"], resolvePath },
  read_many_files: {
    toAction({ include, paths }) {
      const named = asTexts(...[include, paths].flat());
      return { reads: named.filter((path) => !isGlobOrDirectory(path)) };
    },
  },
  write_file: { writes: ["file_path"], resolvePath },
  replace: { writes: ["file_path"], resolvePath: resolveEditedPath },
  run_shell_command: { command: "command", directory: "dir_path", dialect: "powershell-on-windows" },
  grep_search: { searches: "dir_path" },
  glob: { searches: "dir_path" },
  list_directory: { searches: "dir_path" },
  invoke_agent: {},
  "mcp_cuecard_*": { effect: "unknown" },
  write_todos: { hooks: "after" },
  ask_user: { hooks: "after" },
  exit_plan_mode: { hooks: "after" },
  "mcp_*": { effect: "unknown", hooks: "none" },
  "*": { hooks: "none" },
};
