import { randomUUID } from "node:crypto";
import { type Answer, pathOf, stringsIn, type Wire } from "./wire.ts";

type Content = string | { role?: string; text?: string; content?: Content; name?: string; input?: unknown }[];

interface Body {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name: string }[];
}

/** The Anthropic Messages API, as Claude Code uses it. */
export const anthropicWire: Wire = (body, http) => {
  if (pathOf(http) !== "/v1/messages") return undefined;
  const { model, system, messages, tools = [] } = body as Body;
  const isSummary = flatten(messages.findLast(({ role }) => role === "user")?.content).includes("<summary> block");
  const reply = (answer: Answer) => ({
    events: eventsOf(isSummary ? { ...answer, text: `<summary>${answer.text}</summary>` } : answer, model),
  });
  if (tools.length === 0 && !isSummary) return { reply };
  const agent = isSummary ? "summary" : http.headers["x-claude-code-agent-id"] ? "sub" : "main";
  const names = tools.map(({ name }) => name);
  return { request: { agent, system: flatten(system), text: flatten(messages), tools: names }, reply };
};

function flatten(content: Content = ""): string {
  if (typeof content === "string") return content;
  return content
    .map((part) => (part.input ? stringsIn([part.name, part.input]) : flatten(part.text ?? part.content)))
    .join("\n");
}

function eventsOf({ calls, text, tokens }: Answer, model: string): object[] {
  const blocks = calls.map(({ id, name, input }): [start: object, delta: object] => [
    { type: "tool_use", id: `toolu_${id}`, name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ]);
  if (calls.length === 0)
    blocks.push([
      { type: "text", text: "" },
      { type: "text_delta", text },
    ]);
  const usage = { input_tokens: tokens, output_tokens: 10 };
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(([start, delta], index) => [
      { type: "content_block_start", index, content_block: start },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}
