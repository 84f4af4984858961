import { type Conversation, type EngineInput, findMarkers, MAIN_AGENT, type Marker, type Reply } from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import { type EventReader, type HostEvent, type ParsedRequest, parseStop, parseWith } from "../shared/event-readers.ts";
import { asFields, asText, defined, type Fields } from "../shared/fields.ts";
import { hookOutput, hookRefusal } from "../shared/hook-output.ts";
import { type ResetMemory, readSessionStart } from "../shared/session-start.ts";
import { describeToolCall, type ToolCall } from "../shared/tools.ts";
import { readLiveContext, readParent } from "./history.ts";
import { readResult } from "./tool-results.ts";
import { tools } from "./tools.ts";
import { readTurnFacts } from "./transcript.ts";

interface Memory extends ResetMemory {
  /** A rewind or a fork shows as a new transcript. */
  transcript: string;
  planMode: boolean;
  /**
   * Set from a compaction until its own SessionStart: what has been delivered between the two. The start of a resume or
   * a fork can come there.
   */
  sentSinceCompaction: Marker[] | undefined;
}

const READERS: Record<string, EventReader<Memory>> = {
  SessionStart: readSessionStart,
  SubagentStart: () => ({ kind: "start", source: "new" }),
  // A subagent's prompts are written by its parent.
  UserPromptSubmit: (payload) => ({ kind: "prompt", prompt: asText(payload.prompt) ?? "", typed: !payload.agent_id }),
  PreToolUse: (payload) => ({ kind: "before-tool", ...readCall(payload) }),
  PostToolUse: (payload) => ({ kind: "after-tool", ...readCall(payload), ...readResult(payload) }),
  // After a restart only this tells of a compaction that came just before it.
  PostCompact: () => ({ kind: "compacted", cause: "compaction" }),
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
  const turn = isTurnStart ? readTurnFacts(transcript) : undefined;
  if (turn) main.planMode = turn.planMode;
  const facts = defined({ cwd: asText(payload.cwd), planMode: main.planMode, window: turn?.window });

  // A compaction is told before the start of the rewound or forked conversation that it happens in.
  if (agent === MAIN_AGENT && (name === "SessionStart" || name === "PostCompact")) {
    const branch = readBranch(event, transcript, main.transcript);
    if (branch)
      replies.push(await conversation.send({ ...branch, event: { ...facts, ...branch.event }, deliver: false }));
    main.transcript = transcript;
  }
  const keptPrompts = event.kind === "compacted" ? readLiveContext(transcript)?.prompts : undefined;
  const input = { agent, event: { ...facts, ...event, ...defined({ keptPrompts }) }, deliver: name !== "PostCompact" };
  const sent = payload.source === "compact" ? main.sentSinceCompaction : undefined;
  const reply = await conversation.send({ ...input, ...(sent && { scan: { markers: sent, settled: true } }) });
  if (agent === MAIN_AGENT) noteDelivery(name, event, reply, main);
  return hookOutput(name, [...replies, reply]);
}

function noteDelivery(name: string, event: HostEvent, reply: Reply, memory: Partial<Memory>): void {
  if (name === "PostCompact") memory.sentSinceCompaction = [];
  else if (event.kind === "start") memory.sentSinceCompaction?.push(...findMarkers(reply.context));
  else memory.sentSinceCompaction = undefined;
}

/** What the engine must be told first, if the conversation goes on in another transcript than the `known` one. */
function readBranch(
  event: HostEvent,
  transcript: string,
  known: string | undefined,
): (Pick<EngineInput, "scan"> & { event: HostEvent }) | undefined {
  if (known === transcript) return undefined;
  const parent = known === undefined ? readParent(transcript) : undefined;
  const mayBeRewound = event.source === "resume" || (event.kind === "compacted" && known !== undefined);
  if (parent === undefined && !mayBeRewound) return undefined;

  const fork = parent === undefined ? {} : { fork: { parent } };
  const context = readLiveContext(transcript);
  if (!context) return parent === undefined ? undefined : { event: { kind: "start", source: "resume", ...fork } };
  return {
    event: { kind: "compacted", cause: "rewind", keptPrompts: context.prompts, ...fork },
    scan: { markers: context.markers, settled: true },
  };
}
