import { type Handler, MAIN_AGENT, type Reply } from "@cuecard/core";
import type { Connection, InProcessAdapter, Tool } from "../adapter.ts";
import { contained } from "../shared/contained.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asCount, asFields, asList, asText, defined, type Fields, joinText } from "../shared/fields.ts";
import { userText } from "../shared/hook-output.ts";
import {
  type ContextMessage,
  handleRequest,
  type InsertionMemory,
  reportFork,
  reportLoss,
  withInsertions,
} from "../shared/insertions.ts";
import { describeToolCall, type ToolCall } from "../shared/tools.ts";
import { describeMessages, identify, readSessionId } from "./messages.ts";
import { Prompts } from "./prompts.ts";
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
  sessionManager: {
    getSessionId(): string;
    getHeader?(): { parentSession?: string } | null;
    buildSessionProjection?(): { messages: unknown };
  };
  ui: { notify(text: string, level: "info"): void; confirm(title: string, text: string): Promise<boolean> };
}

const CUSTOM_TYPE = "cuecard";

/** pi may load two copies of the stub, the project's and the user's. A session is served by the last to see it start. */
const servers = new WeakMap<PiContext["sessionManager"], Pi>();

export const piAdapter: InProcessAdapter = { kind: "in-process", attach };

async function attach(connection: Connection, pi: Pi): Promise<void> {
  const on = (name: string, handler: Parameters<Pi["on"]>[1]): void => {
    const ifServing: typeof handler = async (event, context) => {
      if (connection.isSuperseded?.()) return undefined;
      if (name === "session_start") servers.set(context.sessionManager, pi);
      return (servers.get(context.sessionManager) ?? pi) === pi ? handler(event, context) : undefined;
    };
    pi.on(name, contained(connection, ifServing));
  };
  const tell = contained(connection, async (context: PiContext, replies: Reply[]) => {
    const text = userText(replies);
    if (text) context.ui.notify(text, "info");
  });
  const send = async (context: PiContext, event: HostEvent): Promise<Reply | undefined> => {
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
  const report = async (context: PiContext, handler: Handler<InsertionMemory, Reply[]>): Promise<void> => {
    await tell(context, (await connection.run(context.sessionManager.getSessionId(), handler)) ?? []);
  };
  const prompts = new Prompts();
  const sendPrompt = async (context: PiContext, prompt: string): Promise<void> => {
    for (const event of prompts.take(prompt)) await send(context, event);
  };
  let wasSentBack = false;
  /** Set from a prompt's `before_agent_start` until its message is stored. */
  let isPromptSent = false;
  let lastMessage: string | undefined;

  on("session_start", async ({ reason }, context) => {
    // Not while loading, when pi refuses to start if two copies of the stub bring the same tool.
    for (const tool of await connection.tools()) pi.registerTool(nativeTool(tool));
    const messages = listContext(context) ?? [];
    const parentFile = context.sessionManager.getHeader?.()?.parentSession;
    if (parentFile !== undefined || reason === "fork") {
      const fork = defined({ parent: parentFile && readSessionId(parentFile) });
      await report(context, (conversation) => reportFork(conversation, messages, MAIN_AGENT, fork));
    }
    // `--continue` is a "startup" too.
    const isNew = (reason === "startup" || reason === "new") && messages.length === 0;
    await send(context, { kind: "start", source: isNew ? "new" : "resume" });
  });

  for (const name of ["session_compact", "session_tree"]) {
    on(name, async (_, context) => {
      const messages = listContext(context);
      if (messages) await report(context, (conversation) => reportLoss(conversation, messages, MAIN_AGENT));
    });
  }

  on("input", async (event) => prompts.noteInput(event));

  on("before_agent_start", async ({ prompt, messageType }, context) => {
    wasSentBack = false;
    isPromptSent = messageType !== "custom";
    if (isPromptSent) await sendPrompt(context, asText(prompt) ?? "");
    else await send(context, { kind: "prompt", prompt: asText(prompt) ?? "", typed: false });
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

  on("message_end", async ({ message }, context) => {
    const { role, content } = asFields(message);
    if (role === "assistant") lastMessage = joinText(content) || undefined;
    if (role !== "user") return;
    // A prompt that is entered while the agent works gets no `before_agent_start`.
    if (!isPromptSent) await sendPrompt(context, joinText(content));
    isPromptSent = false;
  });

  on("context", async (event, context) => {
    const messages = asList(event.messages);
    const result = await connection.run<InsertionMemory, Awaited<ReturnType<typeof handleRequest>>>(
      context.sessionManager.getSessionId(),
      (conversation) => handleRequest(conversation, describeMessages(messages), MAIN_AGENT),
    );
    await tell(context, result?.replies ?? []);
    if (!result?.pins.length) return undefined;
    const toMessage = (content: string, { timestamp }: Fields): Fields => ({
      role: "custom",
      ...custom(content),
      timestamp,
    });
    return { messages: withInsertions(messages, identify, result.pins, toMessage) };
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

/** What the next request would hold. Undefined on a version of pi that does not tell. */
function listContext({ sessionManager }: PiContext): ContextMessage[] | undefined {
  const projection = sessionManager.buildSessionProjection?.();
  return projection && describeMessages(asList(projection.messages));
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
