import type { EngineInput } from "@cuecard/core";
import { asFields, asText, defined, type Fields, parseTodos } from "../shared/fields.ts";
import { describeToolCall } from "../shared/tools.ts";
import { tools } from "./tools.ts";

/** A result with its context is cut at 64 KiB, so a longer one leaves no room for a full delivery. */
const LONGEST_CARRIER_BYTES = 32 * 1024;

export function readToolInput(name: string, payload: Fields): EngineInput {
  const tool = asText(payload.tool_name) ?? "";
  const input = asFields(payload.tool_input);
  const call = describeToolCall(tools, tool, input, asText(payload.cwd));
  if (name === "BeforeTool") return { event: { kind: "before-tool", ...call } };

  const { llmContent, error } = asFields(payload.tool_response);
  const result = asText(llmContent);
  const succeeded = !error && !(tool === "run_shell_command" && /^Exit Code: [1-9]/m.test(result ?? ""));
  const todos = tool === "write_todos" && succeeded ? parseTodos(input.todos, "description") : undefined;
  const keepsContext = !error && Buffer.byteLength(result ?? "") < LONGEST_CARRIER_BYTES;
  return { event: { kind: "after-tool", ...call, succeeded, ...defined({ todos }) }, deliver: keepsContext };
}
