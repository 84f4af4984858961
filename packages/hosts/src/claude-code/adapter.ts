import { type Conversation, MAIN_AGENT, type Reply } from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import { type EventReader, type ParsedRequest, parseWith } from "../shared/event-readers.ts";
import { asFields, asText } from "../shared/fields.ts";
import { hookOutput, hookRefusal } from "../shared/hook-output.ts";
import { type ResetMemory, readSessionStart } from "../shared/session-start.ts";
import { parsePromptEvent, parseStopEvent, readCommonFacts, readToolEvent } from "./events.ts";
import { type ForkMemory, readFork } from "./fork.ts";
import { noteSchedule, type ScheduleMemory } from "./machine-prompts.ts";
import { noteDelivery, type ScanMemory, scanTranscript, type TranscriptFindings } from "./scan-transcript.ts";

interface Memory extends ScanMemory, ForkMemory, ScheduleMemory, ResetMemory {
  /** The ids of the background jobs that are running. */
  jobs: string[];
}

const READERS: Record<string, EventReader<Memory>> = {
  SessionStart: readSessionStart,
  SubagentStart: () => ({ kind: "start", source: "new" }),
  UserPromptSubmit: parsePromptEvent,
  PreToolUse: (payload) => readToolEvent("PreToolUse", payload),
  PostToolUse: (payload) => readToolEvent("PostToolUse", payload),
  PostToolUseFailure: (payload) => readToolEvent("PostToolUseFailure", payload),
  Stop: (payload, memory) => parseStopEvent(payload, memory.jobs ?? []),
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

async function handle(parsed: ParsedRequest, conversation: Conversation<Memory>): Promise<object | undefined> {
  const { request, name, payload, agent } = parsed;
  const memory = conversation.getMemory(agent);
  const event = { ...readCommonFacts(payload, request.env), ...parsed.event };
  const { rewind, ...findings }: TranscriptFindings = agent === MAIN_AGENT ? scanTranscript(name, payload, memory) : {};

  const replies: Reply[] = [];
  for (const forked of readFork(parsed, memory))
    replies.push(await conversation.send({ event: forked, deliver: false }));
  // What went out now would go out again when that compaction is told the second time.
  if (memory.fork?.isCompacted) findings.deliver = false;
  if (rewind) {
    const rewound = { kind: "compacted", cause: "rewind", keptPrompts: rewind.prompts } as const;
    const scan = findings.scan ?? { markers: rewind.markers, settled: true };
    replies.push(await conversation.send({ event: rewound, scan, deliver: false }));
  }
  const reply = await conversation.send({ agent, event, ...findings });
  if (agent === MAIN_AGENT) noteDelivery(payload, reply, memory);
  if (name === "Stop") noteSchedule(payload, memory);
  for (const { id, status } of event.jobs ?? []) {
    memory.jobs = [...(memory.jobs ?? []).filter((other) => other !== id), ...(status === "running" ? [id] : [])];
  }
  return hookOutput(name, [...replies, reply]);
}
