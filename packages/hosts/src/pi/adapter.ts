import type { Action, Reply } from "@cuecard/core";
import type { Step } from "@cuecard/core/internal";
import type { Runtime, Tool } from "../adapter.ts";
import { contained } from "../shared/contained.ts";
import { countOf, defined, type Fields, fieldsOf, listOf, pathsOf, textOf } from "../shared/fields.ts";
import { userText } from "../shared/hook-output.ts";
import { type PinMemory, pinsFor, withPins } from "../shared/pins.ts";

/** The parts of pi's extension interface that cuecard uses. */
interface Pi {
  on(name: string, handler: (event: Fields, context: PiContext) => Promise<unknown>): void;
  registerTool(tool: object): void;
}

interface PiContext {
  cwd: string;
  hasUI: boolean;
  model?: { contextWindow?: number };
  sessionManager: { getSessionId(): string };
  ui: { notify(text: string, level: "info"): void; confirm(title: string, text: string): Promise<boolean> };
}

const CUSTOM_TYPE = "cuecard";

/** pi may load two copies of the stub, the project's and the user's. A session is served by the last to see it start. */
const servers = new WeakMap<PiContext["sessionManager"], Pi>();

export async function attachToPi(runtime: Runtime, pi: Pi): Promise<void> {
  const on = (name: string, handler: Parameters<Pi["on"]>[1]): void => {
    const ifServing: typeof handler = async (event, context) => {
      if (name === "session_start") servers.set(context.sessionManager, pi);
      return (servers.get(context.sessionManager) ?? pi) === pi ? handler(event, context) : undefined;
    };
    pi.on(name, contained(runtime, ifServing));
  };
  const tell = contained(runtime, async (context: PiContext, replies: Reply[]) => {
    const text = userText(replies);
    if (text) context.ui.notify(text, "info");
  });
  const send = async (context: PiContext, event: NonNullable<Step["event"]>): Promise<Reply | undefined> => {
    const facts = { cwd: context.cwd, ...defined({ window: countOf(context.model?.contextWindow) }) };
    const step = { event: { ...facts, ...event }, canAsk: context.hasUI };
    const conversation = context.sessionManager.getSessionId();
    const reply = await runtime.exchange(conversation, ({ take }) => take(step), event.kind === "start");
    if (reply) await tell(context, [reply]);
    return reply;
  };
  const confirm = contained(runtime, (context: PiContext, reason: string) =>
    context.ui.confirm("cuecard: allow this?", reason),
  );
  let wasSentBack = false;

  on("session_start", async ({ reason }, context) => {
    // Not while loading, when pi refuses to start if two copies of the stub bring the same tool.
    for (const tool of await runtime.tools()) pi.registerTool(nativeTool(tool));
    await send(context, { kind: "start", source: reason === "startup" || reason === "new" ? "new" : "resume" });
  });

  on("before_agent_start", async ({ prompt, messageType }, context) => {
    wasSentBack = false;
    await send(context, { kind: "prompt", prompt: textOf(prompt) ?? "", typed: messageType !== "custom" });
  });

  on("tool_call", async (event, context) => {
    const reply = await send(context, { kind: "before-tool", ...callOf(event) });
    if (reply?.decision === "deny") return { block: true, reason: reply.reason };
    if (reply?.decision !== "ask" || (await confirm(context, reply.reason))) return undefined;
    return { block: true, reason: `${reply.reason}\nThe user did not agree.` };
  });

  on("tool_result", async (event, context) => {
    await send(context, { kind: "after-tool", ...callOf(event), succeeded: event.isError !== true });
  });

  on("context", async (event, context) => {
    const messages = listOf(event.messages);
    const ids = messages.flatMap((message) => idOf(message) ?? []);
    const result = await runtime.exchange<PinMemory, Awaited<ReturnType<typeof pinsFor>>>(
      context.sessionManager.getSessionId(),
      (stage) => pinsFor(stage, ids, {}),
    );
    await tell(context, result?.replies ?? []);
    if (!result?.pins.length) return undefined;
    const pinMessage = (content: string, { timestamp }: Fields): Fields => ({
      role: "custom",
      ...custom(content),
      timestamp,
    });
    return { messages: withPins(messages, idOf, result.pins, pinMessage) };
  });

  on("agent_before_settle", async ({ outcome, entries }, context) => {
    if (outcome !== "completed") return undefined;
    const reply = await send(context, { kind: "stop", repeated: wasSentBack });
    if (!reply?.objection) return undefined;
    wasSentBack = true;
    return { entries: [...listOf(entries), { type: "custom_message", ...custom(reply.objection) }], continue: true };
  });
}

const custom = (content: string): Fields => ({ customType: CUSTOM_TYPE, content, display: false });

/** Messages have no ids. Extensions' own get none here, since they may be made anew for each request. */
function idOf({ role, timestamp, toolCallId }: Fields): string | undefined {
  return role === "custom" ? undefined : `${role} ${timestamp} ${toolCallId ?? ""}`;
}

function callOf({ toolName, input }: Fields): { tool: string; action: Partial<Action> } {
  const tool = String(toolName);
  const { path, command } = fieldsOf(input);
  const paths = pathsOf(textOf(path)?.replace(/^@/, ""));
  if (tool === "read") return { tool, action: { reads: paths } };
  if (tool === "write" || tool === "edit") return { tool, action: { writes: paths, effect: "changes" } };
  if (tool === "bash") return { tool, action: { command: textOf(command) ?? "" } };
  if (["grep", "find", "ls"].includes(tool)) return { tool, action: { searches: [paths[0] ?? "."] } };
  return { tool, action: { effect: "unknown" } };
}

function nativeTool({ name, description, inputSchema, call }: Tool): object {
  const execute = async (_id: string, input: unknown): Promise<object> => {
    const { text, isError } = await call(input);
    return { content: [{ type: "text", text }], details: {}, isError };
  };
  return { name, label: name, description, parameters: inputSchema, execute };
}
