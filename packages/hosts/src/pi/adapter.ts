import type { EngineInput, Reply } from "@cuecard/core";
import type { Connection, InProcessAdapter, Tool } from "../adapter.ts";
import { contained } from "../shared/contained.ts";
import { asCount, asFields, asList, asText, defined, type Fields } from "../shared/fields.ts";
import { userText } from "../shared/hook-output.ts";
import { handleRequest, type InsertionMemory, withInsertions } from "../shared/insertions.ts";
import { describeToolCall, type ToolCall } from "../shared/tools.ts";
import { joinText } from "./messages.ts";
import { parseCommandResult } from "./tool-results.ts";
import { tools } from "./tools.ts";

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

export const piAdapter: InProcessAdapter = { kind: "in-process", attach };

async function attach(connection: Connection, pi: Pi): Promise<void> {
  const on = (name: string, handler: Parameters<Pi["on"]>[1]): void => {
    const ifServing: typeof handler = async (event, context) => {
      if (name === "session_start") servers.set(context.sessionManager, pi);
      return (servers.get(context.sessionManager) ?? pi) === pi ? handler(event, context) : undefined;
    };
    pi.on(name, contained(connection, ifServing));
  };
  const tell = contained(connection, async (context: PiContext, replies: Reply[]) => {
    const text = userText(replies);
    if (text) context.ui.notify(text, "info");
  });
  const send = async (context: PiContext, event: NonNullable<EngineInput["event"]>): Promise<Reply | undefined> => {
    const facts = { cwd: context.cwd, ...defined({ window: asCount(context.model?.contextWindow) }) };
    const input = { event: { ...facts, ...event }, canAsk: context.hasUI };
    const conversation = context.sessionManager.getSessionId();
    const reply = await connection.run(conversation, ({ send }) => send(input), event.kind === "start");
    if (reply) await tell(context, [reply]);
    return reply;
  };
  const confirm = contained(connection, (context: PiContext, reason: string) =>
    context.ui.confirm("cuecard: allow this?", reason),
  );
  let wasSentBack = false;
  let lastMessage: string | undefined;

  on("session_start", async ({ reason }, context) => {
    // Not while loading, when pi refuses to start if two copies of the stub bring the same tool.
    for (const tool of await connection.tools()) pi.registerTool(nativeTool(tool));
    await send(context, { kind: "start", source: reason === "startup" || reason === "new" ? "new" : "resume" });
  });

  on("before_agent_start", async ({ prompt, messageType }, context) => {
    wasSentBack = false;
    await send(context, { kind: "prompt", prompt: asText(prompt) ?? "", typed: messageType !== "custom" });
  });

  on("tool_call", async (event, context) => {
    const reply = await send(context, { kind: "before-tool", ...readCall(event) });
    if (reply?.decision === "deny") return { block: true, reason: reply.reason };
    if (reply?.decision !== "ask" || (await confirm(context, reply.reason))) return undefined;
    return { block: true, reason: `${reply.reason}\nThe user did not agree.` };
  });

  on("tool_result", async (event, context) => {
    const call = readCall(event);
    const result = call.action.command === undefined ? {} : parseCommandResult(event);
    await send(context, { kind: "after-tool", ...call, ...result, succeeded: event.isError !== true });
  });

  on("message_end", async ({ message }) => {
    const { role, content } = asFields(message);
    if (role === "assistant") lastMessage = joinText(content) || undefined;
  });

  on("context", async (event, context) => {
    const messages = asList(event.messages);
    const ids = messages.flatMap((message) => idOf(message) ?? []);
    const result = await connection.run<InsertionMemory, Awaited<ReturnType<typeof handleRequest>>>(
      context.sessionManager.getSessionId(),
      (conversation) => handleRequest(conversation, ids, {}),
    );
    await tell(context, result?.replies ?? []);
    if (!result?.pins.length) return undefined;
    const toMessage = (content: string, { timestamp }: Fields): Fields => ({
      role: "custom",
      ...custom(content),
      timestamp,
    });
    return { messages: withInsertions(messages, idOf, result.pins, toMessage) };
  });

  on("agent_before_settle", async ({ outcome, entries }, context) => {
    if (outcome !== "completed") return undefined;
    const reply = await send(context, { kind: "stop", repeated: wasSentBack, ...defined({ lastMessage }) });
    if (!reply?.objection) return undefined;
    wasSentBack = true;
    return { entries: [...asList(entries), { type: "custom_message", ...custom(reply.objection) }], continue: true };
  });
}

const custom = (content: string): Fields => ({ customType: CUSTOM_TYPE, content, display: false });

/** Messages have no ids. Extensions' own get none here, since they may be made anew for each request. */
function idOf({ role, timestamp, toolCallId }: Fields): string | undefined {
  return role === "custom" ? undefined : `${role} ${timestamp} ${toolCallId ?? ""}`;
}

function readCall({ toolName, input }: Fields): ToolCall {
  return describeToolCall(tools, String(toolName), input);
}

function nativeTool({ name, description, inputSchema, call }: Tool): object {
  const execute = async (_id: string, input: unknown): Promise<object> => {
    const { text, isError } = await call(input);
    return { content: [{ type: "text", text }], details: {}, isError };
  };
  return { name, label: name, description, parameters: inputSchema, execute };
}
