import { MAIN_AGENT, type Reply } from "@cuecard/core";
import type { Stage } from "@cuecard/core/internal";
import type { HookAdapter } from "../adapter.ts";
import { type Reader, type Reading, understandWith } from "../shared/event-readers.ts";
import { textOf } from "../shared/fields.ts";
import { hookOutput, hookRefusal } from "../shared/hook-output.ts";
import { type ResetMemory, sessionStartEvent } from "../shared/session-start.ts";
import { commonFacts, promptEvent, stopEvent, toolEvent } from "./events.ts";
import { noteDelivery, testify, type WitnessMemory } from "./witness.ts";

interface Memory extends WitnessMemory, ResetMemory {
  /** The ids of the background jobs that are running. */
  jobs: string[];
}

const READERS: Record<string, Reader<Memory>> = {
  SessionStart: (payload, memory) => sessionStartEvent(payload.source, memory),
  SubagentStart: () => ({ kind: "start", source: "new" }),
  UserPromptSubmit: promptEvent,
  PreToolUse: (payload) => toolEvent("PreToolUse", payload),
  PostToolUse: (payload) => toolEvent("PostToolUse", payload),
  PostToolUseFailure: (payload) => toolEvent("PostToolUseFailure", payload),
  Stop: (payload, memory) => stopEvent(payload, memory.jobs ?? []),
};

export const claudeCodeAdapter: HookAdapter = {
  startedIn: (payload) => process.env.CLAUDE_PROJECT_DIR || textOf(payload.cwd),
  understand: understandWith(READERS, play),
  refuse: hookRefusal,
};

async function play({ name, payload, agent, event: own }: Reading, stage: Stage<Memory>): Promise<object | undefined> {
  const memory = stage.memoryOf(agent);
  const event = { ...commonFacts(payload), ...own };
  const { rewound, ...testimony } = agent === MAIN_AGENT ? testify(name, payload, memory) : { rewound: false };
  const replies: Reply[] = [];
  if (rewound) replies.push(await stage.take({ ...testimony, event: { kind: "compacted" }, deliver: false }));
  const reply = await stage.take({ agent, event, ...testimony });
  if (agent === MAIN_AGENT) noteDelivery(payload, reply, memory);
  for (const { id, status } of event.jobs ?? []) {
    memory.jobs = [...(memory.jobs ?? []).filter((other) => other !== id), ...(status === "running" ? [id] : [])];
  }
  return hookOutput(name, [...replies, reply]);
}
