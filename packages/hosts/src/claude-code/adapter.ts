import { type Conversation, MAIN_AGENT, type Reply } from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import { type EventReader, type ParsedRequest, parseWith } from "../shared/event-readers.ts";
import { asFields, asText } from "../shared/fields.ts";
import { hookOutput, hookRefusal } from "../shared/hook-output.ts";
import { type ResetMemory, readSessionStart } from "../shared/session-start.ts";
import { commonFacts, promptEvent, stopEvent, toolEvent } from "./events.ts";
import { noteDelivery, type ScanMemory, scanTranscript } from "./scan-transcript.ts";

interface Memory extends ScanMemory, ResetMemory {
  /** The ids of the background jobs that are running. */
  jobs: string[];
}

const READERS: Record<string, EventReader<Memory>> = {
  SessionStart: readSessionStart,
  SubagentStart: () => ({ kind: "start", source: "new" }),
  UserPromptSubmit: promptEvent,
  PreToolUse: (payload) => toolEvent("PreToolUse", payload),
  PostToolUse: (payload) => toolEvent("PostToolUse", payload),
  PostToolUseFailure: (payload) => toolEvent("PostToolUseFailure", payload),
  Stop: (payload, memory) => stopEvent(payload, memory.jobs ?? []),
};

export const claudeCodeAdapter: HookAdapter = {
  kind: "hook",
  findDirectories({ payload, env }) {
    const current = asText(asFields(payload).cwd);
    return { started: env.CLAUDE_PROJECT_DIR || current, current };
  },
  parse: parseWith(READERS, handle),
  refuse: ({ payload }, verdict) => hookRefusal(asFields(payload).hook_event_name, verdict),
};

async function handle(
  { request, name, payload, agent, event: own }: ParsedRequest,
  conversation: Conversation<Memory>,
): Promise<object | undefined> {
  const memory = conversation.getMemory(agent);
  const event = { ...commonFacts(payload, request.env), ...own };
  const { rewound, ...findings } = agent === MAIN_AGENT ? scanTranscript(name, payload, memory) : { rewound: false };
  const replies: Reply[] = [];
  if (rewound) replies.push(await conversation.send({ ...findings, event: { kind: "compacted" }, deliver: false }));
  const reply = await conversation.send({ agent, event, ...findings });
  if (agent === MAIN_AGENT) noteDelivery(payload, reply, memory);
  for (const { id, status } of event.jobs ?? []) {
    memory.jobs = [...(memory.jobs ?? []).filter((other) => other !== id), ...(status === "running" ? [id] : [])];
  }
  return hookOutput(name, [...replies, reply]);
}
