import { limitOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asText, type Fields } from "../shared/fields.ts";
import { describeToolCall, type ToolCall } from "../shared/tools.ts";
import { tools } from "./tools.ts";

/** What the CLI puts before a prompt in its plan mode. */
export const PLAN_PREFIX: RegExp = /^\[\[PLAN\]\] ?/;

/** The line that the CLI adds to the output of a command that has ended. */
const STATUS_LINE = /\n?<[^<>\n]*exit code (-?\d+)>\s*$/;

export function readCall({ tool_name: tool, tool_input: input }: Fields): ToolCall {
  return describeToolCall(tools, asText(tool) ?? "", typeof input === "string" ? { input } : input);
}

/** The event for a PostToolUse, which a command that has failed gets too. */
export function readResult(payload: Fields): HostEvent {
  const event: HostEvent = { kind: "after-tool", ...readCall(payload), succeeded: true };
  const text = asText(asFields(payload.tool_result).text_result_for_llm) ?? asText(payload.tool_response);
  if (event.action?.command === undefined || text === undefined) return event;

  const [line, code] = STATUS_LINE.exec(text.slice(-200)) ?? [];
  if (line === undefined) return { ...event, output: limitOutput(text) };
  const exitCode = Number(code);
  return { ...event, output: limitOutput(text.slice(0, -line.length)), exitCode, succeeded: exitCode === 0 };
}
