import type { Environment } from "@cuecard/core";
import {
  type ContextScan,
  type Conversation,
  type EngineInput,
  findMarkers,
  hashText,
  MAIN_AGENT,
  type Marker,
  type Reply,
} from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asFields, asText, defined, type Fields } from "../shared/fields.ts";
import { transcriptSize } from "../shared/transcript-file.ts";
import { readStop, readToolInput } from "./events.ts";
import { readLosses } from "./losses.ts";
import { renderOutput, renderRefusal } from "./output.ts";
import { removeAdditions } from "./prompt-text.ts";
import { newReplay, type Replay, replayOn } from "./replay.ts";

interface Memory {
  replay: Replay;
  /** What has been delivered since the transcript had this size, and may not be in it yet. */
  pending: { size: number; markers: Marker[] } | undefined;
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
  kind: "hook",
  findDirectories({ payload, env }) {
    const current = asText(asFields(payload).cwd);
    return { started: env.GEMINI_PROJECT_DIR || current, current };
  },
  parse(request) {
    const payload = asFields(request.payload);
    const name = asText(payload.hook_event_name) ?? "";
    const id = asText(payload.session_id);
    if (!id || !EVENTS.includes(name)) return undefined;
    return {
      conversation: id,
      isStart: name === "SessionStart",
      handler: (conversation) => handle(name, payload, request.env, conversation),
    };
  },
  refuse: ({ payload }, verdict) => renderRefusal(asFields(payload).hook_event_name, verdict),
};

async function handle(
  name: string,
  payload: Fields,
  env: Environment,
  { getMemory, send }: Conversation<Memory>,
): Promise<object | undefined> {
  const memory = getMemory();
  const agent = findAgent(name, payload, memory);
  const input = readInput(name, payload, memory);
  if (input.event && env.GEMINI_PLANS_DIR) input.event.planDirectories = [env.GEMINI_PLANS_DIR];
  // The transcript named at a start is not the one that the conversation goes on in.
  const path = agent === MAIN_AGENT && name !== "SessionStart" ? asText(payload.transcript_path) : undefined;
  const size = transcriptSize(path);
  const { scan, losses } = path && size ? scanTranscript(path, size, memory) : { scan: undefined, losses: [] };

  const replies: Reply[] = [];
  for (const event of losses) replies.push(await send({ event, ...defined({ scan }) }));
  const reply = await send({ ...input, agent, watched: agent === MAIN_AGENT, ...defined({ scan }) });
  if (agent === MAIN_AGENT && reply.blocks.length > 0) {
    const markers = [...(memory.pending?.markers ?? []), ...findMarkers(reply.context || reply.reason)];
    memory.pending = { size: size ?? 0, markers };
  }
  if (reply.objection) memory.objection = hashText(reply.objection.trim());
  if (name === "BeforeTool" && payload.tool_name === SUBAGENT_TOOL && reply.decision === "none") {
    const { running = 0, started = 0 } = memory.subagents ?? {};
    memory.subagents = { running: running + 1, started: started + 1 };
  }
  return renderOutput(name, [...replies, reply], reply);
}

function findAgent(name: string, payload: Fields, { subagents }: Partial<Memory>): string {
  if (!subagents) return MAIN_AGENT;
  if (!name.endsWith("Tool")) subagents.running = 0;
  if (payload.tool_name !== SUBAGENT_TOOL) return subagents.running > 0 ? `subagent-${subagents.started}` : MAIN_AGENT;
  if (name === "AfterTool") subagents.running = Math.max(0, subagents.running - 1);
  return MAIN_AGENT;
}

function readInput(name: string, payload: Fields, memory: Partial<Memory>): EngineInput {
  if (name.endsWith("Tool")) return readToolInput(name, payload);
  const where = defined({ cwd: asText(payload.cwd) });
  if (name === "AfterAgent") return { event: { ...where, ...readStop(payload) } };
  if (name === "SessionStart") {
    const source = payload.source === "resume" || payload.source === "clear" ? payload.source : "new";
    return { event: { ...where, kind: "start", source } };
  }
  const prompt = removeAdditions(asText(payload.prompt) ?? "");
  const typed = memory.objection === undefined || memory.objection !== hashText(prompt.trim());
  memory.objection = undefined;
  return { event: { ...where, kind: "prompt", prompt, typed } };
}

function scanTranscript(
  path: string,
  size: number,
  memory: Partial<Memory>,
): { scan: ContextScan; losses: HostEvent[] } {
  const { pending } = memory;
  const isSameFile = memory.replay?.path === path && memory.replay.offset <= size;
  const earlier = memory.replay && isSameFile ? memory.replay : newReplay(path);
  const { replay, hasLost } = replayOn(earlier, size, pending?.markers ?? []);
  const settled = !pending || replay.userOffset > pending.size || (memory.replay !== undefined && !isSameFile);
  if (!isSameFile || hasLost || (pending && settled) || replay.offset - earlier.offset > REREAD_BYTES) {
    memory.replay = replay;
  }
  if (settled) memory.pending = undefined;
  const markers = replay.carriers.flatMap((carrier) => carrier.markers);
  return { scan: { markers, settled }, losses: hasLost ? readLosses(path, earlier.offset, size) : [] };
}
