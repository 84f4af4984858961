import { type Conversation, hashText, type Reply } from "@cuecard/core";
import type { HookAdapter } from "../adapter.ts";
import type { HookRequest } from "../definition.ts";
import { limitOutput } from "../shared/command-output.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asCount, asFields, asText, asTexts, defined, type Fields, parseLine } from "../shared/fields.ts";
import { answerOnce, type RepeatMemory } from "../shared/repeats.ts";
import { describeToolCall, type ToolCall } from "../shared/tools.ts";
import { renderOutput } from "./output.ts";
import { tools } from "./tools.ts";

interface Memory extends RepeatMemory {
  /** The hash of the reason that a stop was refused with, which comes back as a prompt. */
  objection: string | undefined;
}

type Reader = (payload: Fields, cwd: string, memory: Partial<Memory>) => HostEvent;

const READERS: Record<string, Reader> = {
  sessionStart: () => ({ kind: "start", source: "new" }),
  beforeSubmitPrompt(payload, _cwd, memory) {
    const prompt = asText(payload.prompt) ?? "";
    const typed = memory.objection !== hashText(prompt.trim());
    memory.objection = undefined;
    return { kind: "prompt", prompt, typed };
  },
  preToolUse: (payload, cwd) => ({ kind: "before-tool", ...readCall(payload, cwd) }),
  postToolUse: readResult,
  postToolUseFailure: (payload, cwd) => ({ kind: "after-tool", ...readCall(payload, cwd), succeeded: false }),
  preCompact({ context_window_size: size }) {
    return { kind: "compacted", cause: "compaction", ...defined({ window: asCount(size) }) };
  },
  stop: ({ loop_count: count }) => ({ kind: "stop", repeated: asCount(count) !== undefined }),
};

export const cursorAdapter: HookAdapter = {
  kind: "hook",
  findDirectories,
  parse(request) {
    const payload = asFields(request.payload);
    const name = asText(payload.hook_event_name) ?? "";
    const id = asText(payload.conversation_id);
    const read = Object.hasOwn(READERS, name) ? READERS[name] : undefined;
    if (!id || !read) return undefined;
    const cwd = findDirectories(request).current;
    const handler = async (conversation: Conversation<Memory>): Promise<object | undefined> =>
      renderOutput((await answerOnce(payload, conversation, () => handle(payload, cwd, read, conversation))).at(-1));
    return { conversation: id, isStart: name === "sessionStart", handler };
  },
  refuse({ payload }, verdict) {
    return (asFields(payload).hook_event_name === "preToolUse" && renderOutput(verdict)) || {};
  },
};

async function handle(
  payload: Fields,
  cwd: string,
  read: Reader,
  conversation: Conversation<Memory>,
): Promise<Reply[]> {
  const name = payload.hook_event_name;
  // A turn that the user has ended, or that has failed, must not be started again.
  if (name === "stop" && payload.status !== "completed") return [];
  const memory = conversation.getMemory();
  const event = { cwd, ...read(payload, cwd, memory) };
  // Context after a failure is new in Cursor's docs, and an older version would lose it.
  const reply = await conversation.send({ event, deliver: name !== "postToolUseFailure" });
  if (reply.objection) memory.objection = hashText(reply.objection.trim());
  return [reply];
}

function findDirectories({ payload, env, cwd }: HookRequest): { started: string; current: string } {
  const { workspace_roots: roots, cwd: own } = asFields(payload);
  const [started = cwd] = asTexts(env.CURSOR_PROJECT_DIR, ...[roots].flat());
  return { started, current: asText(own) || started };
}

function readCall(payload: Fields, cwd: string): ToolCall {
  const tool = (asText(payload.tool_name) ?? "").replace(/^MCP:/, "");
  const input = parseObject(payload.tool_input);
  // The docs and the reports differ on the name of a command's directory.
  const directory = tool === "Shell" ? { cwd: input.cwd || input.working_directory } : {};
  return describeToolCall(tools, tool, { ...input, ...directory }, cwd);
}

function readResult(payload: Fields, cwd: string): HostEvent {
  const event: HostEvent = { kind: "after-tool", ...readCall(payload, cwd), succeeded: true };
  if (event.action?.command === undefined) return event;
  const { output, stdout, stderr, exitCode } = parseObject(payload.tool_output);
  const ending = typeof exitCode === "number" ? { exitCode, succeeded: exitCode === 0 } : {};
  return { ...event, output: limitOutput(asTexts(output, stdout, stderr).join("\n")), ...ending };
}

/** Cursor gives some objects as JSON in a string. */
function parseObject(value: unknown): Fields {
  return typeof value === "string" ? parseLine(value) : asFields(value);
}
