import { type Answer, pathOf, stringsIn, type Wire } from "./wire.ts";

interface Part {
  text?: string;
  functionCall?: { name: string; args: unknown };
  functionResponse?: { response: unknown };
}

interface Body {
  contents?: { parts?: Part[] }[];
  systemInstruction?: { text?: string; parts?: Part[] };
  tools?: { functionDeclarations?: { name: string }[] }[];
}

/** Only a subagent has this tool, and it cannot end without calling it. */
const END_OF_SUBAGENT = "complete_task";

/** The host's own first message, which it writes anew at each start and so would hide what else has changed. */
const FOLDER_LISTING = /^\s*<session_context>.*?<\/session_context>/s;
/** The part of that message which holds GEMINI.md. It is recorded with the system prompt. */
const INSTRUCTION_FILES = /<loaded_context>.*<\/loaded_context>/s;

/** The Gemini API. The conversation is streamed; summaries and side requests are not. */
export const geminiWire: Wire = (body, http) => {
  const { contents = [], systemInstruction, tools: declared = [] } = body as Body;
  const messages = flatten(contents.flatMap(({ parts }) => parts ?? []));
  const instructionFiles = INSTRUCTION_FILES.exec(FOLDER_LISTING.exec(messages)?.[0] ?? "")?.[0] ?? "";
  const system = (systemInstruction?.text ?? flatten(systemInstruction?.parts ?? [])) + instructionFiles;
  const text = messages.replace(FOLDER_LISTING, "");
  const tools = declared.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name);

  if (pathOf(http).endsWith(":streamGenerateContent")) {
    const agent = tools.includes(END_OF_SUBAGENT) ? "sub" : "main";
    return {
      request: { agent, system, text, tools },
      reply(answer) {
        // Whole turns in the last 30% of the history outlive a compression. A long answer leaves only its own there.
        const padding = answer.overflow ? [{ text: ".".repeat(JSON.stringify(contents).length) }] : [];
        return { events: [documentOf(agent === "sub" ? asSubagent(answer) : answer, padding)] };
      },
    };
  }
  if (!system.includes("<state_snapshot>"))
    return { reply: (answer) => ({ json: documentOf({ ...answer, text: "{}" }) }) };
  return { request: { agent: "summary", system, text, tools }, reply: (answer) => ({ json: documentOf(answer) }) };
};

function flatten(parts: Part[]): string {
  return parts
    .map(
      ({ text, functionCall, functionResponse }) =>
        text ?? stringsIn([functionCall?.name, functionCall?.args, functionResponse?.response]),
    )
    .join("\n");
}

function asSubagent(answer: Answer): Answer {
  if (answer.calls.length > 0) return answer;
  return { ...answer, calls: [{ id: "end", name: END_OF_SUBAGENT, input: { result: { response: answer.text } } }] };
}

function documentOf({ calls, text, tokens }: Answer, padding: Part[] = []): object {
  const parts =
    calls.length > 0 ? calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } })) : [{ text }];
  return {
    candidates: [{ content: { role: "model", parts: [...padding, ...parts] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10 },
    totalTokens: 1000,
  };
}
