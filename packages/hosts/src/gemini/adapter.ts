import { hashText, MAIN_AGENT, type Reply } from "@cuecard/core";
import { findMarkers, type Sight, type Sighting, type Stage, type Step } from "@cuecard/core/internal";
import type { HookAdapter } from "../adapter.ts";
import { defined, type Fields, textOf } from "../shared/fields.ts";
import { userText } from "../shared/hook-output.ts";
import { transcriptSize } from "../shared/transcript-file.ts";
import { toolStep } from "./events.ts";
import { newReplay, type Replay, replayOn } from "./transcript.ts";

interface Memory {
  replay: Replay;
  /** What has been delivered since the transcript had this size, and may not be in it yet. */
  pending: { size: number; markers: Sighting[] } | undefined;
  /** Nothing marks a subagent's calls but that they fall between the two hooks of the call that starts it. */
  subagents: { running: number; started: number };
  /** The hash of the reason that a stop was refused with, which comes back as a prompt. */
  objection: string | undefined;
}

const EVENTS = ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"];
const SUBAGENT_TOOL = "invoke_agent";

/** Reading this much again is quicker than saving the offset. */
const REREAD_BYTES = 64 * 1024;

export const geminiAdapter: HookAdapter = {
  startedIn: (payload) => process.env.GEMINI_PROJECT_DIR || textOf(payload.cwd),
  understand(payload) {
    const name = textOf(payload.hook_event_name) ?? "";
    const conversation = textOf(payload.session_id);
    if (!conversation || !EVENTS.includes(name)) return undefined;
    return { conversation, kind: name, play: (stage) => play(name, payload, stage) };
  },
  refuse: (name, reason) => ({
    systemMessage: userText([{ messages: [reason] }]),
    ...(name === "BeforeTool" && { decision: "deny", reason }),
  }),
};

async function play(name: string, payload: Fields, { memoryOf, take }: Stage<Memory>): Promise<object | undefined> {
  const memory = memoryOf();
  const agent = agentOf(name, payload, memory);
  const step = stepOf(name, payload, memory);
  // The transcript named at a start is not the one that the conversation goes on in.
  const path = agent === MAIN_AGENT && name !== "SessionStart" ? textOf(payload.transcript_path) : undefined;
  const size = transcriptSize(path);
  const { sight, hasLost } = path && size ? look(path, size, memory) : { sight: undefined, hasLost: false };

  const replies: Reply[] = [];
  if (hasLost) replies.push(await take({ event: { kind: "compacted" }, ...defined({ sight }) }));
  const reply = await take({ ...step, agent, watched: agent === MAIN_AGENT, ...defined({ sight }) });
  if (agent === MAIN_AGENT && reply.blocks.length > 0) {
    const markers = [...(memory.pending?.markers ?? []), ...findMarkers(reply.context || reply.reason)];
    memory.pending = { size: size ?? 0, markers };
  }
  if (reply.objection) memory.objection = hashText(reply.objection.trim());
  if (name === "BeforeTool" && payload.tool_name === SUBAGENT_TOOL && reply.decision === "none") {
    const { running = 0, started = 0 } = memory.subagents ?? {};
    memory.subagents = { running: running + 1, started: started + 1 };
  }
  return outputOf(name, [...replies, reply], reply);
}

function agentOf(name: string, payload: Fields, { subagents }: Partial<Memory>): string {
  if (!subagents) return MAIN_AGENT;
  if (!name.endsWith("Tool")) subagents.running = 0;
  if (payload.tool_name !== SUBAGENT_TOOL) return subagents.running > 0 ? `subagent-${subagents.started}` : MAIN_AGENT;
  if (name === "AfterTool") subagents.running = Math.max(0, subagents.running - 1);
  return MAIN_AGENT;
}

function stepOf(name: string, payload: Fields, memory: Partial<Memory>): Step {
  if (name.endsWith("Tool")) return toolStep(name, payload);
  const where = defined({ cwd: textOf(payload.cwd) });
  if (name === "AfterAgent") return { event: { ...where, kind: "stop", repeated: payload.stop_hook_active === true } };
  if (name === "SessionStart") {
    const source = payload.source === "resume" || payload.source === "clear" ? payload.source : "new";
    return { event: { ...where, kind: "start", source } };
  }
  const prompt = textOf(payload.prompt) ?? "";
  const typed = memory.objection === undefined || memory.objection !== hashText(prompt.trim());
  memory.objection = undefined;
  return { event: { ...where, kind: "prompt", prompt, typed } };
}

function look(path: string, size: number, memory: Partial<Memory>): { sight: Sight; hasLost: boolean } {
  const { pending } = memory;
  const isSameFile = memory.replay?.path === path && memory.replay.offset <= size;
  const earlier = memory.replay && isSameFile ? memory.replay : newReplay(path);
  const { replay, hasLost } = replayOn(earlier, size, pending?.markers ?? []);
  const settled = !pending || replay.userOffset > pending.size || (memory.replay !== undefined && !isSameFile);
  if (!isSameFile || hasLost || (pending && settled) || replay.offset - earlier.offset > REREAD_BYTES) {
    memory.replay = replay;
  }
  if (settled) memory.pending = undefined;
  return { sight: { markers: replay.carriers.flatMap(({ markers }) => markers), settled }, hasLost };
}

function outputOf(hookEventName: string, replies: Reply[], { context, reason, objection }: Reply): object | undefined {
  const systemMessage = userText(replies);
  const output = {
    ...(systemMessage && { systemMessage }),
    ...((objection ?? reason) && { decision: "deny", reason: objection ?? reason }),
    ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
  };
  return Object.keys(output).length > 0 ? output : undefined;
}
