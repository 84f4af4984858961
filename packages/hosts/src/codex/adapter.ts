import { type ContextScan, type Conversation, MAIN_AGENT, type Reply } from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import { type EventReader, type ParsedRequest, parseStop, parseWith } from "../shared/event-readers.ts";
import { asFields, asText, defined, type Fields } from "../shared/fields.ts";
import { hookOutput, hookRefusal } from "../shared/hook-output.ts";
import { type ResetMemory, readSessionStart } from "../shared/session-start.ts";
import { describeToolCall, type ToolCall } from "../shared/tools.ts";
import { readResult } from "./tool-results.ts";
import { tools } from "./tools.ts";
import { liveMarkers, turnFacts } from "./transcript.ts";

interface Memory extends ResetMemory {
  /** A rewind or a fork shows as a new transcript. */
  transcript: string;
  planMode: boolean;
}

const READERS: Record<string, EventReader<Memory>> = {
  SessionStart: readSessionStart,
  SubagentStart: () => ({ kind: "start", source: "new" }),
  UserPromptSubmit: (payload) => ({ kind: "prompt", prompt: asText(payload.prompt) ?? "", typed: true }),
  PreToolUse: (payload) => ({ kind: "before-tool", ...readCall(payload) }),
  PostToolUse: (payload) => ({ kind: "after-tool", ...readCall(payload), ...readResult(payload) }),
  // After a restart only this tells of a compaction that came just before it.
  PostCompact: () => ({ kind: "compacted" }),
  Stop: parseStop,
};

function readCall(payload: Fields): ToolCall {
  return describeToolCall(tools, asText(payload.tool_name) ?? "", payload.tool_input);
}

export const codexAdapter: HookAdapter = {
  kind: "hook",
  findDirectories({ payload }) {
    const { cwd, tool_name: tool } = asFields(payload);
    // A tool call's `cwd` is wherever the model chose to run it.
    return { started: tool === undefined ? asText(cwd) : undefined, current: asText(cwd) };
  },
  parse: parseWith(READERS, handle),
  // Codex cannot ask, and runs the tool if it is told to.
  refuse: ({ payload }, { reason }) => hookRefusal(asFields(payload).hook_event_name, { decision: "deny", reason }),
};

async function handle(
  { name, payload, agent, event }: ParsedRequest,
  conversation: Conversation<Memory>,
): Promise<object | undefined> {
  const main = conversation.getMemory();
  const transcript = asText(payload.transcript_path) ?? "";
  const replies: Reply[] = [];
  const isTurnStart = agent === MAIN_AGENT && (name === "SessionStart" || name === "UserPromptSubmit");
  const turn = isTurnStart ? turnFacts(transcript) : undefined;
  if (turn) main.planMode = turn.planMode;
  const facts = defined({ cwd: asText(payload.cwd), planMode: main.planMode, window: turn?.window });

  if (isTurnStart && name === "SessionStart") {
    const scan = event.source === "resume" && main.transcript !== transcript ? scanTranscript(transcript) : undefined;
    if (scan) replies.push(await conversation.send({ event: { ...facts, kind: "compacted" }, scan, deliver: false }));
    main.transcript = transcript;
  }
  replies.push(await conversation.send({ agent, event: { ...facts, ...event }, deliver: name !== "PostCompact" }));
  return hookOutput(name, replies);
}

function scanTranscript(transcript: string): ContextScan | undefined {
  const markers = liveMarkers(transcript);
  return markers && { markers, settled: true };
}
