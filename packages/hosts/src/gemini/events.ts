import type { EngineInput } from "@cuecard/core";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asText, defined, type Fields } from "../shared/fields.ts";
import { describeToolCall } from "../shared/tools.ts";
import { parseResult } from "./tool-results.ts";
import { tools } from "./tools.ts";
import { readLastMessage } from "./transcript.ts";

/** A result with its context is cut at 64 KiB, so a longer one leaves no room for a full delivery. */
const LONGEST_CARRIER_BYTES = 32 * 1024;
const NO_RESPONSE = "[no response text]";

export function readToolInput(name: string, payload: Fields): EngineInput {
  const tool = asText(payload.tool_name) ?? "";
  const input = asFields(payload.tool_input);
  const call = describeToolCall(tools, tool, input, asText(payload.cwd));
  if (name === "BeforeTool") return { event: { kind: "before-tool", ...call } };

  const { llmContent, error } = asFields(payload.tool_response);
  const result = asText(llmContent) ?? "";
  // A call that has failed as a whole changed no list and got no answer. A command's output still tells why.
  const facts = !error || call.action.command !== undefined ? parseResult(tool, input, result) : {};
  const succeeded = !error && facts.succeeded !== false;
  const keepsContext = !error && Buffer.byteLength(result) < LONGEST_CARRIER_BYTES;
  return { event: { kind: "after-tool", ...call, ...facts, succeeded }, deliver: keepsContext };
}

export function readStop(payload: Fields): HostEvent {
  return {
    kind: "stop",
    repeated: payload.stop_hook_active === true,
    ...defined({ lastMessage: readAnswer(payload) }),
  };
}

/** The payload joins all that the model has said since the prompt. The transcript tells where its last message begins. */
function readAnswer(payload: Fields): string | undefined {
  const response = asText(payload.prompt_response)?.trim();
  if (!response || response === NO_RESPONSE) return undefined;
  const last = readLastMessage(asText(payload.transcript_path) ?? "")?.trim();
  return last && response.endsWith(last) ? last : response;
}
