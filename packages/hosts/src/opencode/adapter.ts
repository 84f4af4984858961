import { join, resolve } from "node:path";
import { MAIN_AGENT, type Reply } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";
import type { Connection, InProcessAdapter, Tool } from "../adapter.ts";
import { contained } from "../shared/contained.ts";
import type { HostEvent } from "../shared/event-readers.ts";
import { asCount, asFields, asText, asTexts, defined, type Fields } from "../shared/fields.ts";
import { userText } from "../shared/hook-output.ts";
import { handleRequest, type InsertionMemory, reportFork, reportLoss, withInsertions } from "../shared/insertions.ts";
import { describeToolCall } from "../shared/tools.ts";
import { findFork } from "./fork.ts";
import { describeMessages, identify, joinPrompt, selectContext } from "./messages.ts";
import { type Client, type Session, Sessions } from "./sessions.ts";
import { findApprovedPlan, readResult } from "./tool-results.ts";
import { opencodeVariant, type Variant } from "./variant.ts";

interface PluginInput {
  client: Client;
  directory: string;
  worktree?: string;
}

type Message = { info: Fields; parts: Fields[] };

/** OpenCode gives all its plugins the same input, so a second copy of the stub, such as the user's own, is known by it. */
const served = new WeakSet<PluginInput>();

/** The adapter for OpenCode, or for a host that is built on it. */
export function createAdapter(variant: Variant): InProcessAdapter {
  return { kind: "in-process", attach: (connection, plugin: PluginInput) => attach(variant, connection, plugin) };
}

export const opencodeAdapter: InProcessAdapter = createAdapter(opencodeVariant);

/** Gives the hooks of an OpenCode plugin. */
async function attach(variant: Variant, connection: Connection, plugin: PluginInput): Promise<object> {
  if (served.has(plugin)) return {};
  // The global entry is loaded first, and must leave room for the project's.
  if (!connection.isSuperseded) served.add(plugin);
  const { client, directory, worktree } = plugin;
  const { tools } = variant;
  const root = worktree ?? directory;
  const sessions = new Sessions(client);
  const dataHome = connection.env.XDG_DATA_HOME ?? join(homeDirectory(connection.env), ".local", "share");
  const planDirectories = variant.listPlanDirectories(root, dataHome);

  const tell = contained(connection, async (replies: Reply[]) => {
    const message = userText(replies);
    if (message) await client.tui.showToast({ body: { message, variant: "info" } });
  });
  const send = async (session: Session, event: HostEvent): Promise<Reply | undefined> => {
    const planMode = session.mode && session.mode.agent === "plan";
    const facts = { cwd: directory, planDirectories, ...defined({ planMode, window: session.window }) };
    const input = { agent: session.agent, event: { ...facts, ...event } };
    const reply = await connection.run(session.conversation, ({ send }) => send(input), event.kind === "start");
    if (reply) void tell([reply]);
    return reply;
  };

  const judge = contained(connection, async (input: Fields, output: Fields) => {
    const call = describeToolCall(tools, String(input.tool), asFields(output.args), directory);
    return send(await sessions.get(String(input.sessionID)), { kind: "before-tool", ...call });
  });

  /** Tells the engine of a fork, a rewind or a compaction that the session's history shows. Gives the history. */
  const reportHistory = contained(connection, async (id: string) => {
    const session = await sessions.get(id);
    const isFirstLook = session.isHistoryKnown === undefined;
    session.isHistoryKnown = true;
    const history = await sessions.listMessages(id);
    if (!history) return undefined;
    const fork = isFirstLook ? await findFork(sessions, id, history) : undefined;
    const messages = describeMessages(selectContext(history));
    const replies = await connection.run<InsertionMemory, Reply[]>(session.conversation, async (conversation) => [
      ...(fork ? await reportFork(conversation, messages, session.agent, fork) : []),
      ...(await reportLoss(conversation, messages, session.agent)),
    ]);
    void tell(replies ?? []);
    return history;
  });

  const onPrompt = async (id: string, session: Session, prompt: string): Promise<void> => {
    await session.report;
    const history = session.isHistoryKnown ? undefined : await reportHistory(id);
    if (!session.hasStarted) {
      session.hasStarted = true;
      const isNew = history ? history.length === 0 : sessions.isCreatedHere(id);
      await send(session, { kind: "start", source: isNew ? "new" : "resume" });
    }
    const { command } = session;
    session.command = undefined;
    const isUsers = !session.sentBack && session.agent === MAIN_AGENT;
    // A slash command gives two events: the words that the user typed, and what they became.
    if (command) await send(session, { kind: "prompt", prompt: command, typed: isUsers });
    await send(session, { kind: "prompt", prompt, typed: isUsers && !command && prompt !== "" });
  };

  const onIdle = async (id: string): Promise<void> => {
    const session = await sessions.get(id);
    if (!session.isWorking || session.agent !== MAIN_AGENT) return;
    session.isWorking = false;
    const lastMessage = session.answer?.text || undefined;
    const reply = await send(session, {
      kind: "stop",
      repeated: session.sentBack === true,
      ...defined({ lastMessage }),
    });
    if (!reply?.objection) return;
    // OpenCode has no gate at a stop, so the agent is sent back with a prompt.
    session.sentBack = reply.objection;
    const parts = [{ type: "text", text: reply.objection }];
    await client.session.promptAsync({ path: { id }, body: { ...session.mode, parts } });
  };

  const onAnswer = async (id: string, answers: unknown): Promise<void> => {
    const session = await sessions.get(id);
    const { proposedPlan } = session;
    session.proposedPlan = undefined;
    if (!proposedPlan || ![answers].flat(2).includes(variant.planApproval)) return;
    const call = describeToolCall(tools, "plan_exit", {}, directory);
    await send(session, { kind: "after-tool", ...call, succeeded: true, approvedPlan: resolve(root, proposedPlan) });
  };

  return {
    tool: Object.fromEntries((await connection.tools()).map((tool) => [tool.name, nativeTool(tool)])),

    event: contained(connection, async ({ event }: Fields) => {
      const { type, properties } = asFields(event);
      const { sessionID, info, answers } = asFields(properties);
      if (type === "session.created") sessions.created(info);
      if (typeof sessionID !== "string") return;
      if (type === "session.error") (await sessions.get(sessionID)).isWorking = false;
      if (type === "session.idle") await onIdle(sessionID);
      if (type === "question.replied") await onAnswer(sessionID, answers);
      if (type === "session.compacted") {
        const session = await sessions.get(sessionID);
        // The summary is no message to the user.
        Object.assign(session, { answer: undefined, report: reportHistory(sessionID) });
      }
      // The turns that the user takes back are removed only at the next prompt or compaction.
      if (type === "message.removed" || (type === "session.updated" && asFields(info).revert)) {
        const session = await sessions.get(sessionID);
        session.isHistoryKnown &&= false;
      }
    }),

    "command.execute.before": contained(connection, async (input: Fields) => {
      (await sessions.get(String(input.sessionID))).command = asTexts(`/${input.command}`, input.arguments).join(" ");
    }),

    "chat.message": contained(connection, async (input: Fields, output: Fields) => {
      const id = String(input.sessionID);
      const session = await sessions.get(id);
      const message = asFields(output.message);
      const prompt = joinPrompt(output.parts);
      session.mode = { agent: message.agent ?? input.agent, model: message.model ?? input.model };
      session.sentBack = session.sentBack === prompt;
      Object.assign(session, { isWorking: true, isCompacting: false, answer: undefined });
      await onPrompt(id, session, prompt);
    }),

    "chat.params": contained(connection, async (input: Fields) => {
      const session = await sessions.get(String(input.sessionID));
      // Titles and summaries may be made by a smaller model.
      if (input.agent === session.mode?.agent) session.window = asCount(asFields(asFields(input.model).limit).context);
    }),

    async "tool.execute.before"(input: Fields, output: Fields): Promise<void> {
      const reply = await judge(input, output);
      // Throwing is how a plugin refuses a call.
      if (reply?.decision === "deny") throw new Error(reply.reason);
    },

    "tool.execute.after": contained(connection, async (input: Fields, output: Fields | undefined) => {
      const tool = String(input.tool);
      const args = asFields(input.args);
      const id = String(input.sessionID);
      const session = await sessions.get(id);
      const endsPlanning = tool === "plan_exit";
      if (endsPlanning) session.proposedPlan = asText(asFields(output?.metadata).plan);
      const messages = endsPlanning ? await sessions.listMessages(id) : undefined;
      await send(session, {
        kind: "after-tool",
        ...describeToolCall(tools, tool, args, directory),
        succeeded: true,
        ...readResult(tool, args, asFields(output)),
        ...defined({ approvedPlan: messages && findApprovedPlan(messages, root) }),
      });
    }),

    "experimental.text.complete": contained(connection, async (input: Fields, output: Fields) => {
      const session = await sessions.get(String(input.sessionID));
      const earlier = session.answer?.id === input.messageID ? session.answer?.text : undefined;
      session.answer = { id: input.messageID, text: asTexts(earlier, output.text).join("\n") };
    }),

    "experimental.session.compacting": contained(connection, async (input: Fields) => {
      const id = String(input.sessionID);
      const session = await sessions.get(id);
      session.isCompacting = true;
      if (!session.isHistoryKnown) await reportHistory(id);
    }),

    "experimental.chat.messages.transform": contained(
      connection,
      async (_: Fields, { messages }: { messages: Message[] }) => {
        const id = asText(messages.at(-1)?.info.sessionID);
        if (id === undefined) return;
        const session = await sessions.get(id);
        if (session.isCompacting) {
          session.isCompacting = false;
          return;
        }
        await session.report;
        const result = await connection.run<InsertionMemory, Awaited<ReturnType<typeof handleRequest>>>(
          session.conversation,
          (conversation) => handleRequest(conversation, describeMessages(messages), session.agent),
        );
        if (!result) return;
        void tell(result.replies);
        const pinned = withInsertions(messages, identify, result.pins, (text, previous) =>
          toMessage(text, previous, session),
        );
        messages.splice(0, messages.length, ...pinned);
      },
    ),
  };
}

function toMessage(text: string, previous: Message, session: Session): Message {
  const { sessionID, time } = previous.info;
  const id = `${identify(previous)}cuecard`;
  return {
    info: { ...session.mode, id, sessionID, time, role: "user" },
    parts: [{ id: `prt_${id}`, sessionID, messageID: id, type: "text", synthetic: true, text }],
  };
}

function nativeTool({ description, inputSchema, call }: Tool): object {
  return { description, args: inputSchema.properties, execute: async (input: unknown) => (await call(input)).text };
}
