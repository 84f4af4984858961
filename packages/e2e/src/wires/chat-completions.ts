import type { IncomingMessage } from "node:http";
import type { ModelRequest } from "../calls.ts";
import { type Answer, pathOf, stringsIn, type Wire } from "./wire.ts";

interface Message {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_calls?: { function: { name: string; arguments: string } }[];
}

/** Says who sent a request; undefined if it is no part of the conversation. */
type Classify = (request: Omit<ModelRequest, "agent">, http: IncomingMessage) => ModelRequest["agent"] | undefined;

/** The OpenAI Chat Completions API. */
export function chatCompletionsWire(classify: Classify): Wire {
  return (body, http) => {
    if (pathOf(http) !== "/v1/chat/completions") return undefined;
    const { messages, tools = [] } = body as { messages: Message[]; tools?: { function: { name: string } }[] };
    const first = messages.findIndex(({ role }) => role !== "system" && role !== "developer");
    const request = {
      system: flatten(messages.slice(0, first)),
      text: flatten(messages.slice(first)),
      tools: tools.map((tool) => tool.function.name),
    };
    const agent = classify(request, http);
    return { ...(agent && { request: { agent, ...request } }), reply: (answer) => ({ events: eventsOf(answer) }) };
  };
}

function flatten(messages: Message[]): string {
  return stringsIn(
    messages.map(({ content, tool_calls: calls = [] }) => [
      Array.isArray(content) ? content.map(({ text }) => text) : content,
      calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)]),
    ]),
  );
}

function eventsOf({ calls, text, tokens }: Answer): (object | string)[] {
  const toolCalls = calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const delta = { role: "assistant", ...(calls.length > 0 ? { tool_calls: toolCalls } : { content: text }) };
  const chunk = { id: "mock", object: "chat.completion.chunk", created: 0, model: "mock" };
  return [
    { ...chunk, choices: [{ index: 0, delta, finish_reason: null }] },
    {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 },
    },
    "[DONE]",
  ];
}
