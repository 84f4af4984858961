import { randomUUID } from "node:crypto";
import { type Answer, pathOf, type Wire } from "./wire.ts";

type Content = string | Item[];

interface Namespace {
  name: string;
  tools?: { name: string }[];
}

interface Item {
  name?: string;
  text?: string;
  content?: Content;
  output?: Content;
  input?: string;
  arguments?: string;
  encrypted_content?: string;
  tools?: Namespace[];
}

interface TurnMetadata {
  request_kind?: string;
  parent_thread_id?: string;
}

/** The OpenAI Responses API, as Codex uses it: the tools and the system prompt are the first input items. */
export const responsesWire: Wire = (body, http) => {
  if (pathOf(http) !== "/v1/responses") return undefined;
  const { input, instructions } = body as { input: Item[]; instructions?: string };
  const namespaces = input.flatMap((item) => item.tools ?? []);
  const reply = (answer: Answer) => ({ events: eventsOf(answer, namespaces) });
  const metadata = JSON.parse(String(http.headers["x-codex-turn-metadata"] ?? "{}")) as TurnMetadata;
  if (metadata.request_kind !== "turn" && metadata.request_kind !== "compaction") return { reply };

  const agent = metadata.request_kind === "compaction" ? "summary" : metadata.parent_thread_id ? "sub" : "main";
  const messages = input.filter((item) => !item.tools);
  const system = instructions ?? flatten(messages.splice(0, 1));
  const tools = namespaces.flatMap((namespace) => namespace.tools ?? [namespace]).map(({ name }) => name);
  return { request: { agent, system, text: flatten(messages), tools }, reply };
};

function flatten(content: Content | null | undefined): string {
  if (!Array.isArray(content)) return content ?? "";
  return content
    .map((item) =>
      flatten(item.text ?? item.content ?? item.output ?? item.input ?? item.arguments ?? item.encrypted_content),
    )
    .join("\n");
}

function eventsOf({ calls, text, tokens }: Answer, namespaces: Namespace[]): object[] {
  const said = {
    type: "message",
    role: "assistant",
    id: `msg_${randomUUID()}`,
    content: [{ type: "output_text", text }],
  };
  const items = calls.length > 0 ? calls.map((call) => itemOf(call, namespaces)) : [said];
  const id = `resp_${randomUUID()}`;
  const usage = { input_tokens: tokens, output_tokens: 10, total_tokens: tokens + 10 };
  return [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage } },
  ];
}

/** The model calls a few tools directly, and reaches the others from JavaScript that it gives to `exec`. */
function itemOf({ id, name, input }: Answer["calls"][number], namespaces: Namespace[]): object {
  const json = JSON.stringify(input);
  const namespace = namespaces.find(({ tools }) => tools?.some((tool) => tool.name === name))?.name;
  if (namespace) return { type: "function_call", call_id: id, namespace, name, arguments: json };
  // Without the first line, a call that takes over ten seconds returns before it has ended.
  const program = `// @exec: {"yield_time_ms": 120000}\nconst result = await tools.${name}(${json});\ntext(result?.output || result);`;
  return { type: "custom_tool_call", call_id: id, name: "exec", input: program };
}
