import { type Conversation, type EngineInput, type Environment, MAIN_AGENT, type Reply } from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import type { HookRequest } from "../definition.ts";
import { type EventReader, type HostEvent, type ParsedRequest, parseStop, parseWith } from "../shared/event-readers.ts";
import { asCount, asFields, asText, defined, type Fields } from "../shared/fields.ts";
import { hookOutput, hookRefusal } from "../shared/hook-output.ts";
import { describeToolCall, type ToolCall } from "../shared/tools.ts";
import { parseClearingRules } from "./clearing.ts";
import { catchUp, type HistoryMemory, noteResultDelivery, readCompaction } from "./history.ts";
import { readSettings } from "./settings.ts";
import { withShell } from "./shell.ts";
import { readResult } from "./tool-results.ts";
import { tools } from "./tools.ts";
import { choosePrompt } from "./transcript.ts";

interface Memory extends HistoryMemory {
  /** The id of the latest prompt. The reason that a stop is refused with comes back as a prompt with the same id. */
  promptId: string | undefined;
  /** For the user. They wait for the next stop, since Qwen Code shows a hook's message at no other event. */
  messages: string[] | undefined;
}

const READERS: Record<string, EventReader<Memory>> = {
  SessionStart: readStart,
  SubagentStart: () => ({ kind: "start", source: "new" }),
  UserPromptSubmit: readPrompt,
  PreToolUse: (payload, _, { env }) => ({ kind: "before-tool", ...parseCall(payload, env) }),
  PostToolUse: (payload, _, request) => readAfterTool(payload, request, true),
  PostToolUseFailure: (payload, _, request) => readAfterTool(payload, request, false),
  PostCompact: () => ({ kind: "compacted", cause: "compaction" }),
  Stop: (payload) => ({ ...parseStop(payload), ...defined({ window: asCount(payload.context_limit) }) }),
};

const parseEvent = parseWith(READERS, handle);

export const qwenCodeAdapter: HookAdapter = {
  kind: "hook",
  findDirectories: (request) => ({ started: findRoot(request), current: asText(asFields(request.payload).cwd) }),
  parse(request) {
    const call = parseEvent(request);
    return call && isEcho(asFields(request.payload))
      ? { ...call, isStart: false, handler: async () => undefined }
      : call;
  },
  // Always a refusal, since a question can hang the host.
  refuse: ({ payload }, { reason }) => hookRefusal(asFields(payload).hook_event_name, { decision: "deny", reason }),
};

/** Qwen Code sends an empty prompt after every round of tools, and a start after every PostCompact. */
function isEcho({ hook_event_name: name, prompt, source }: Fields): boolean {
  return (name === "UserPromptSubmit" && prompt === "") || (name === "SessionStart" && source === "compact");
}

function findRoot({ env, payload, cwd }: HookRequest): string {
  return env.QWEN_PROJECT_DIR || asText(asFields(payload).cwd) || cwd;
}

async function handle(parsed: ParsedRequest, { getMemory, send }: Conversation<Memory>): Promise<object | undefined> {
  const { request, name, payload, agent } = parsed;
  const mode = asText(payload.permission_mode);
  const facts = defined({ cwd: asText(payload.cwd), planMode: mode === undefined ? undefined : mode === "plan" });
  const event = { ...facts, ...parsed.event };
  const memory = getMemory();
  if (agent !== MAIN_AGENT) return render(name, [await send({ agent, event })], memory);

  const path = asText(payload.transcript_path) ?? "";
  const readRules = () => parseClearingRules(readSettings(findRoot(request), request.env));
  const needsHistory = event.typed === true || name === "PostCompact";
  const inputs: EngineInput[] = needsHistory ? catchUp(path, memory, readRules, request.startedAt) : [];
  inputs.push(name === "PostCompact" ? readCompaction(path, payload.trigger === "auto", memory) : { event });

  const replies: Reply[] = [];
  for (const input of inputs) replies.push(await send(input));
  if (event.tool !== undefined) for (const reply of replies) noteResultDelivery(reply, memory);
  return render(name, replies, memory);
}

function render(name: string, replies: Reply[], memory: Partial<Memory>): object | undefined {
  const messages = [...new Set([...(memory.messages ?? []), ...replies.flatMap((reply) => reply.messages)])];
  const isShown = name === "Stop";
  memory.messages = isShown || messages.length === 0 ? undefined : messages;
  const answers = replies.slice(-1).map((reply) => ({ ...reply, messages: isShown ? messages : [] }));
  return hookOutput(name, answers);
}

function readStart({ source }: Fields, memory: Partial<Memory>): HostEvent {
  memory.promptId = undefined;
  if (source !== "resume" && source !== "branch")
    return { kind: "start", source: source === "clear" ? "clear" : "new" };
  memory.isResumed = true;
  return { kind: "start", source: "resume" };
}

function readPrompt(payload: Fields, memory: Partial<Memory>): HostEvent {
  const submitted = asText(payload.submitted_prompt);
  const id = asText(payload.prompt_id);
  // Some ways of typing a prompt give no `submitted_prompt`, such as Vim mode and the history.
  const typed = submitted !== undefined || id === undefined || id !== memory.promptId;
  memory.promptId = id;
  return { kind: "prompt", prompt: choosePrompt(submitted, asText(payload.prompt) ?? ""), typed };
}

function parseCall({ tool_name: tool, tool_input: input, cwd }: Fields, env: Environment): ToolCall {
  const call = describeToolCall(tools, asText(tool) ?? "", input, asText(cwd));
  return { ...call, action: withShell(call.action, env) };
}

function readAfterTool(payload: Fields, request: HookRequest, succeeded: boolean): HostEvent {
  return {
    kind: "after-tool",
    ...parseCall(payload, request.env),
    succeeded,
    ...readResult(payload, findRoot(request), request.env),
  };
}
