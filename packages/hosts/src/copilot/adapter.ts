import { dirname, join } from "node:path";
import { type Conversation, type EngineInput, hashText, MAIN_AGENT, type Reply } from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import type { HookRequest } from "../definition.ts";
import { type HostEvent, parseStop } from "../shared/event-readers.ts";
import { asFields, asText, defined, type Fields } from "../shared/fields.ts";
import { answerOnce, type RepeatMemory } from "../shared/repeats.ts";
import { PLAN_PREFIX, readCall, readResult } from "./events.ts";
import { catchUp, findKeptPrompts, type HistoryMemory } from "./history.ts";
import { renderCliOutput, renderEditorOutput } from "./output.ts";
import { readLastMessage, readLiveContext } from "./transcript.ts";
import { findConfigDirectory } from "./user-files.ts";

interface Memory extends HistoryMemory, RepeatMemory {
  /** The hash of the reason that a stop was refused with, which comes back as a prompt. */
  objection: string | undefined;
}

/** A request, with what has been read of it. */
interface Call {
  name: string;
  payload: Fields;
  agent: string;
  /** Whether it comes from VS Code's Local harness, and not from the CLI's code. */
  isEditor: boolean;
  /** Set for the CLI alone, since VS Code's has a format of its own. */
  transcript: string | undefined;
}

type Reader = (call: Call, memory: Partial<Memory>) => HostEvent | Promise<HostEvent>;

const TRANSCRIPT_FILE = "events.jsonl";

const READERS: Record<string, Reader> = {
  SessionStart: ({ payload }) => ({ kind: "start", source: payload.source === "resume" ? "resume" : "new" }),
  SubagentStart: () => ({ kind: "start", source: "new" }),
  UserPromptSubmit: readPrompt,
  PreToolUse: ({ payload }) => ({ kind: "before-tool", ...readCall(payload) }),
  PostToolUse({ payload }, memory) {
    if (payload.tool_name === "exit_plan_mode") memory.planMode = false;
    return readResult(payload);
  },
  PostToolUseFailure: ({ payload }) => ({ kind: "after-tool", ...readCall(payload), succeeded: false }),
  // No event follows a compaction, and what is delivered from here on survives it.
  PreCompact({ transcript }, memory) {
    memory.isCompacting = true;
    const keptPrompts = transcript === undefined ? undefined : findKeptPrompts(readLiveContext(transcript).prompts);
    return { kind: "compacted", cause: "compaction", ...defined({ keptPrompts }) };
  },
  async Stop({ payload, transcript }) {
    const lastMessage = transcript && (await readLastMessage(transcript, Date.parse(String(payload.timestamp))));
    return { ...parseStop(payload), ...defined({ lastMessage }) };
  },
};

/** The events whose context reaches the model and outlives a resume. */
const CLI_DELIVERIES = ["UserPromptSubmit", "PostToolUse"];
const EDITOR_DELIVERIES = ["SessionStart", "SubagentStart", "PostToolUse"];

export const copilotAdapter: HookAdapter = {
  kind: "hook",
  findDirectories({ payload }) {
    const started = asText(asFields(payload).cwd);
    return { started, current: started };
  },
  parse(request) {
    const payload = asFields(request.payload);
    const name = findEventName(payload);
    const session = asText(payload.session_id ?? payload.sessionId);
    const read = Object.hasOwn(READERS, name) ? READERS[name] : undefined;
    if (!session || !read) return undefined;

    // A subagent's events have a session id of their own.
    const id = asText(payload.parent_agent_id) || session;
    const isEditor = isFromEditor(request);
    const usualTranscript = join(findConfigDirectory(request.env), "session-state", id, TRANSCRIPT_FILE);
    const transcript = isEditor ? undefined : (asText(payload.transcript_path) ?? usualTranscript);
    const call = { name, payload, agent: asText(payload.agent_id) || MAIN_AGENT, isEditor, transcript };
    const handler = async (conversation: Conversation<Memory>): Promise<object | undefined> =>
      render(request, await answerOnce(payload, conversation, () => handle(call, read, conversation)));
    return { conversation: id, isStart: name === "SessionStart", handler };
  },
  refuse(request, verdict) {
    const isCall = findEventName(asFields(request.payload)) === "PreToolUse";
    return render(request, [{ ...(isCall && verdict), messages: [verdict.reason] }]) ?? {};
  },
};

function findEventName(payload: Fields): string {
  // The CLI's SubagentStart does not name itself.
  const unnamed = payload.agentName !== undefined && payload.stopReason === undefined ? "SubagentStart" : "";
  return asText(payload.hook_event_name ?? payload.hookEventName) ?? unnamed;
}

function isFromEditor({ payload, env }: HookRequest): boolean {
  if (env.COPILOT_PROJECT_DIR) return false;
  const { tool_use_id: callId, hookEventName, transcript_path: path } = asFields(payload);
  const hasOtherTranscript = typeof path === "string" && !path.endsWith(TRANSCRIPT_FILE);
  return hasOtherTranscript || (callId ?? hookEventName ?? env.VSCODE_PID) !== undefined;
}

function render(request: HookRequest, replies: Partial<Reply>[]): object | undefined {
  const name = findEventName(asFields(request.payload));
  return isFromEditor(request) ? renderEditorOutput(name, replies) : renderCliOutput(replies);
}

async function handle(call: Call, read: Reader, { getMemory, send }: Conversation<Memory>): Promise<Reply[]> {
  const { name, payload, agent, isEditor, transcript } = call;
  // The end of a subagent's work is not the end of the turn.
  if (name === "Stop" && agent !== MAIN_AGENT) return [];
  const memory = getMemory();
  const isMain = agent === MAIN_AGENT && transcript !== undefined;
  const inputs: EngineInput[] = isMain ? catchUp(transcript, memory) : [];

  const event = await read(isMain ? call : { ...call, transcript: undefined }, isMain ? memory : getMemory(agent));
  const planDirectories = transcript === undefined ? undefined : [dirname(transcript)];
  const facts = defined({ cwd: asText(payload.cwd), planMode: memory.planMode, planDirectories });
  const deliveries = isEditor ? EDITOR_DELIVERIES : CLI_DELIVERIES;
  // A refusal carries its blocks in its reason.
  inputs.push({ agent, event: { ...facts, ...event }, deliver: deliveries.includes(name) || name === "PreToolUse" });

  const replies: Reply[] = [];
  for (const input of inputs) replies.push(await send(input));
  const objection = replies.at(-1)?.objection;
  if (objection) memory.objection = hashText(objection.trim());
  return replies;
}

function readPrompt({ payload, agent, isEditor }: Call, memory: Partial<Memory>): HostEvent {
  const given = asText(payload.prompt) ?? "";
  const prompt = given.replace(PLAN_PREFIX, "");
  const isObjection = memory.objection === hashText(prompt.trim());
  const typed = agent === MAIN_AGENT && !isObjection && !prompt.startsWith("<system_notification>");
  memory.objection = undefined;
  if (typed && !isEditor) memory.planMode = PLAN_PREFIX.test(given);
  return { kind: "prompt", prompt, typed };
}
