import { join } from "node:path";
import { type EngineInput, MAIN_AGENT, type Reply } from "@cuecard/core";
import { homeDirectory } from "@cuecard/files";
import type { Connection, InProcessAdapter, Tool } from "../adapter.ts";
import { contained } from "../shared/contained.ts";
import { asCount, asFields, asList, asText, asTexts, defined, type Fields } from "../shared/fields.ts";
import { userText } from "../shared/hook-output.ts";
import { handleRequest, type InsertionMemory, withInsertions } from "../shared/insertions.ts";
import { describeToolCall } from "../shared/tools.ts";
import { type Client, type Session, Sessions } from "./sessions.ts";
import { findApprovedPlan, readResult } from "./tool-results.ts";
import { tools } from "./tools.ts";

interface PluginInput {
  client: Client;
  directory: string;
  worktree?: string;
}

interface Message {
  info: Fields;
  parts: Fields[];
}

/** OpenCode gives all its plugins the same input, so a second copy of the stub, such as the user's own, is known by it. */
const served = new WeakSet<PluginInput>();

export const opencodeAdapter: InProcessAdapter = { kind: "in-process", attach };

/** Gives the hooks of an OpenCode plugin. */
async function attach(connection: Connection, plugin: PluginInput): Promise<object> {
  if (served.has(plugin)) return {};
  served.add(plugin);
  const { client, directory, worktree } = plugin;
  const sessions = new Sessions(client);
  const dataHome = connection.env.XDG_DATA_HOME ?? join(homeDirectory(connection.env), ".local", "share");
  const planDirectories = [join(worktree ?? directory, ".opencode", "plans"), join(dataHome, "opencode", "plans")];

  const tell = contained(connection, async (replies: Reply[]) => {
    const message = userText(replies);
    if (message) await client.tui.showToast({ body: { message, variant: "info" } });
  });
  const send = async (session: Session, event: NonNullable<EngineInput["event"]>): Promise<Reply | undefined> => {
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

  return {
    tool: Object.fromEntries((await connection.tools()).map((tool) => [tool.name, nativeTool(tool)])),

    event: contained(connection, async ({ event }: Fields) => {
      const { type, properties } = asFields(event);
      const { sessionID, info } = asFields(properties);
      if (type === "session.created") sessions.created(info);
      if (typeof sessionID !== "string") return;
      if (type === "session.error") (await sessions.get(sessionID)).isWorking = false;
      if (type === "session.idle") await onIdle(sessionID);
    }),

    "chat.message": contained(connection, async (input: Fields, output: Fields) => {
      const id = String(input.sessionID);
      const session = await sessions.get(id);
      const message = asFields(output.message);
      const prompt = asTexts(...asList(output.parts).map((part) => !part.synthetic && part.text)).join("\n");
      session.mode = { agent: message.agent ?? input.agent, model: message.model ?? input.model };
      session.sentBack = session.sentBack === prompt;
      Object.assign(session, { isWorking: true, isCompacting: false, answer: undefined });
      if (!session.hasStarted) {
        session.hasStarted = true;
        await send(session, { kind: "start", source: sessions.isCreatedHere(id) ? "new" : "resume" });
      }
      await send(session, { kind: "prompt", prompt, typed: !session.sentBack && session.agent === MAIN_AGENT });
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
      const messages = tool === "plan_exit" ? await sessions.listMessages(id) : undefined;
      await send(await sessions.get(id), {
        kind: "after-tool",
        ...describeToolCall(tools, tool, args, directory),
        succeeded: true,
        ...readResult(tool, args, asFields(output)),
        ...defined({ approvedPlan: messages && findApprovedPlan(messages, worktree ?? directory) }),
      });
    }),

    "experimental.text.complete": contained(connection, async (input: Fields, output: Fields) => {
      const session = await sessions.get(String(input.sessionID));
      const earlier = session.answer?.id === input.messageID ? session.answer?.text : undefined;
      session.answer = { id: input.messageID, text: asTexts(earlier, output.text).join("\n") };
    }),

    "experimental.session.compacting": contained(connection, async (input: Fields) => {
      (await sessions.get(String(input.sessionID))).isCompacting = true;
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
        const result = await connection.run<InsertionMemory, Awaited<ReturnType<typeof handleRequest>>>(
          session.conversation,
          (conversation) => handleRequest(conversation, messages.map(idOf), { agent: session.agent }),
        );
        if (!result) return;
        void tell(result.replies);
        const pinned = withInsertions(messages, idOf, result.pins, (text, previous) =>
          toMessage(text, previous, session),
        );
        messages.splice(0, messages.length, ...pinned);
      },
    ),
  };
}

const idOf = (message: Message): string => String(message.info.id);

function toMessage(text: string, previous: Message, session: Session): Message {
  const { sessionID, time } = previous.info;
  const id = `${idOf(previous)}cuecard`;
  return {
    info: { ...session.mode, id, sessionID, time, role: "user" },
    parts: [{ id: `prt_${id}`, sessionID, messageID: id, type: "text", synthetic: true, text }],
  };
}

function nativeTool({ description, inputSchema, call }: Tool): object {
  return { description, args: inputSchema.properties, execute: async (input: unknown) => (await call(input)).text };
}
