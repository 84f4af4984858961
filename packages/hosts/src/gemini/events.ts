import { resolve } from "node:path";
import type { Action } from "@cuecard/core";
import type { Step } from "@cuecard/core/internal";
import { defined, type Fields, fieldsOf, pathsOf, textOf, todosOf } from "../shared/fields.ts";

/** A result with its context is cut at 64 KiB, so a longer one leaves no room for a full delivery. */
const LONGEST_CARRIER_BYTES = 32 * 1024;

function actionOf(tool: string, input: Fields): Partial<Action> {
  switch (tool) {
    case "read_file":
      return { reads: pathsOf(input.file_path) };
    case "read_many_files": {
      const named = pathsOf(...[input.include, input.paths].flat());
      return { reads: named.filter((path) => !/[*?{]|\/$/.test(path)) };
    }
    case "write_file":
    case "replace":
      return { writes: pathsOf(input.file_path), effect: "changes" };
    case "run_shell_command":
      return { command: textOf(input.command) ?? "" };
    case "grep_search":
    case "glob":
    case "list_directory":
      return { searches: [textOf(input.dir_path) || "."] };
    default:
      return { effect: tool.startsWith("mcp_") ? "unknown" : "none" };
  }
}

export function toolStep(name: string, payload: Fields): Step {
  const tool = textOf(payload.tool_name) ?? "";
  const input = fieldsOf(payload.tool_input);
  const cwd = resolve(...pathsOf(payload.cwd, tool === "run_shell_command" && input.dir_path));
  const call = { tool, action: actionOf(tool, input), cwd };
  if (name === "BeforeTool") return { event: { kind: "before-tool", ...call } };

  const { llmContent, error } = fieldsOf(payload.tool_response);
  const result = textOf(llmContent);
  const succeeded = !error && !(tool === "run_shell_command" && /^Exit Code: [1-9]/m.test(result ?? ""));
  const todos = tool === "write_todos" && succeeded ? todosOf(input.todos, "description") : undefined;
  const keepsContext = !error && Buffer.byteLength(result ?? "") < LONGEST_CARRIER_BYTES;
  return { event: { kind: "after-tool", ...call, succeeded, ...defined({ todos }) }, deliver: keepsContext };
}
