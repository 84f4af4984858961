import { type Action, MAIN_AGENT, patchedFiles, type Reply } from "@cuecard/core";
import type { Sight, Stage } from "@cuecard/core/internal";
import type { HookAdapter } from "../adapter.ts";
import { type Reader, type Reading, understandWith } from "../shared/event-readers.ts";
import { defined, type Fields, fieldsOf, textOf } from "../shared/fields.ts";
import { hookOutput, hookRefusal } from "../shared/hook-output.ts";
import { type ResetMemory, sessionStartEvent } from "../shared/session-start.ts";
import { liveMarkers, turnFacts } from "./transcript.ts";

interface Memory extends ResetMemory {
  /** A rewind or a fork shows as a new transcript. */
  transcript: string;
  planMode: boolean;
}

const READERS: Record<string, Reader<Memory>> = {
  SessionStart: (payload, memory) => sessionStartEvent(payload.source, memory),
  SubagentStart: () => ({ kind: "start", source: "new" }),
  UserPromptSubmit: (payload) => ({ kind: "prompt", prompt: textOf(payload.prompt) ?? "", typed: true }),
  PreToolUse: (payload) => ({ kind: "before-tool", ...callOf(payload) }),
  PostToolUse: (payload) => ({ kind: "after-tool", ...callOf(payload), succeeded: true }),
  // After a restart only this tells of a compaction that came just before it.
  PostCompact: () => ({ kind: "compacted" }),
  Stop: (payload) => ({ kind: "stop", repeated: payload.stop_hook_active === true }),
};

function callOf(payload: Fields): { tool: string; action: Partial<Action> } {
  const tool = textOf(payload.tool_name) ?? "";
  const command = textOf(fieldsOf(payload.tool_input).command) ?? "";
  if (tool === "Bash") return { tool, action: { command } };
  if (tool === "apply_patch") return { tool, action: { ...patchedFiles(command), effect: "changes" } };
  return { tool, action: { effect: tool.startsWith("mcp__") ? "unknown" : "none" } };
}

export const codexAdapter: HookAdapter = {
  // A tool call's `cwd` is wherever the model chose to run it.
  startedIn: (payload) => (payload.tool_name === undefined ? textOf(payload.cwd) : undefined),
  understand: understandWith(READERS, play),
  refuse: hookRefusal,
};

async function play({ name, payload, agent, event }: Reading, stage: Stage<Memory>): Promise<object | undefined> {
  const main = stage.memoryOf();
  const transcript = textOf(payload.transcript_path) ?? "";
  const replies: Reply[] = [];
  const isTurnStart = agent === MAIN_AGENT && (name === "SessionStart" || name === "UserPromptSubmit");
  const turn = isTurnStart ? turnFacts(transcript) : undefined;
  if (turn) main.planMode = turn.planMode;
  const facts = defined({ cwd: textOf(payload.cwd), planMode: main.planMode, window: turn?.window });

  if (isTurnStart && name === "SessionStart") {
    const sight = event.source === "resume" && main.transcript !== transcript ? look(transcript) : undefined;
    if (sight) replies.push(await stage.take({ event: { ...facts, kind: "compacted" }, sight, deliver: false }));
    main.transcript = transcript;
  }
  replies.push(await stage.take({ agent, event: { ...facts, ...event }, deliver: name !== "PostCompact" }));
  return hookOutput(name, replies);
}

function look(transcript: string): Sight | undefined {
  const markers = liveMarkers(transcript);
  return markers && { markers, settled: true };
}
