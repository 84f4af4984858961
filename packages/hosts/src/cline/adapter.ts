import { MAIN_AGENT } from "@cuecard/core";
import type { Connection, InProcessAdapter, Tool } from "../adapter.ts";
import { contained } from "../shared/contained.ts";
import { asFields, asList, asText, defined, type Fields } from "../shared/fields.ts";
import { Deliveries } from "./deliveries.ts";
import { Guard, NOT_JUDGED } from "./guard.ts";
import { describeAgent } from "./messages.ts";
import { Session } from "./session.ts";
import { findSetupWaitMs, HOOK_WAIT_MS, LATE, waitAtMost } from "./time-limits.ts";
import { describeResults } from "./tool-results.ts";

/** The parts of Cline's plugin interface that cuecard uses. */
interface PluginApi {
  registerTool(tool: object): void;
  registerMessageBuilder(builder: { name: string; build(messages: Fields[]): Promise<Fields[]> }): void;
}

interface SetupContext {
  session?: { sessionId?: string };
  emitEvent?(name: string, payload: object): void;
}

type Hook = (payload: Fields) => Promise<object | undefined>;

const HOOK_NAMES = ["beforeModel", "afterModel", "beforeTool", "afterTool", "afterRun"] as const;

type Hooks = Record<(typeof HOOK_NAMES)[number], Hook>;

export const clineAdapter: InProcessAdapter = { kind: "in-process", attach };

/** Gives a Cline plugin. `cwd` is the directory that its session works in. */
async function attach(connection: Connection, cwd: string): Promise<object> {
  let hooks: Hooks | undefined;
  const setup = contained(connection, async (api: PluginApi, context: SetupContext) => {
    const id = context.session?.sessionId;
    // Cline also loads its plugins with no session, to list them.
    if (id === undefined) return;
    const session = new Session(id, cwd, connection);
    const deliveries = new Deliveries(session);
    hooks = createHooks(session, deliveries, context);
    api.registerMessageBuilder({ name: "cuecard", build: (messages) => deliveries.fill(messages) });
    await registerTools(connection, api);
  });
  const forward = (name: keyof Hooks): Hook => contained(connection, async (payload) => hooks?.[name](payload));
  return {
    // Of two plugins with one name Cline keeps the user's, but the project's must answer.
    name: connection.isSuperseded ? "cuecard-global" : "cuecard",
    manifest: { capabilities: ["hooks", "tools", "messageBuilders"] },
    setup,
    hooks: Object.fromEntries(HOOK_NAMES.map((name) => [name, forward(name)])),
  };
}

function createHooks(session: Session, deliveries: Deliveries, context: SetupContext): Hooks {
  const guard = new Guard(session);
  let isSuperseded = false;
  const ifServing =
    (hook: Hook): Hook =>
    async (payload) =>
      isSuperseded ? undefined : hook(payload);

  const onStop = async (snapshot: unknown, lastMessage: string | undefined): Promise<void> => {
    const event = { kind: "stop", repeated: session.isSentBack, ...defined({ lastMessage }) } as const;
    session.objection = (await session.send(snapshot, [event]))?.objection?.trim();
    // Cline has no gate at a stop, so the agent is sent back with a prompt.
    if (session.objection) context.emitEvent?.("queue_message", { prompt: session.objection });
  };

  return {
    async beforeModel(payload) {
      isSuperseded = asList(asFields(payload.request).messages).some(isMarked);
      return isSuperseded ? undefined : { messages: mark(deliveries.addPlaceholder(payload)) };
    },

    afterModel: ifServing(async (payload) => void (await guard.begin(payload))),

    beforeTool: ifServing(async (payload) => {
      // A call with no request before it means that Cline has ended the thread that was judging it, and loaded another.
      const reason = deliveries.hasSeenRequest ? await guard.findRefusal(payload) : NOT_JUDGED;
      return reason === undefined ? undefined : { skip: true, reason };
    }),

    afterTool: ifServing(async (payload) => {
      const result = asFields(payload.result);
      const refusal = await guard.end(payload);
      // The reason may have come late, or Cline's own plan mode may have refused the call before cuecard was asked.
      if (refusal !== undefined) return { result: { ...result, output: { error: refusal } } };
      const events = describeResults(String(asFields(payload.toolCall).toolName), payload.input, result, session.cwd);
      await waitAtMost(HOOK_WAIT_MS, session.send(payload.snapshot, events));
      return undefined;
    }),

    afterRun: ifServing(async ({ snapshot, result }) => {
      const { status, outputText } = asFields(result);
      if (status !== "completed" || describeAgent(snapshot).agent !== MAIN_AGENT) return undefined;
      await waitAtMost(HOOK_WAIT_MS, onStop(snapshot, asText(outputText) || undefined));
      return undefined;
    }),
  };
}

/**
 * The project's stub and the user's run in separate threads, the project's first. It marks each request, so that the
 * other stays silent. Cline does not send metadata to the model.
 */
function mark(messages: Fields[]): Fields[] {
  return messages.map((message, index) =>
    index === 0 ? { ...message, metadata: { ...asFields(message.metadata), cuecard: true } } : message,
  );
}

function isMarked({ metadata }: Fields): boolean {
  return asFields(metadata).cuecard === true;
}

/** It is better to do without the tools than to be left out of the session, with the guards. */
async function registerTools(connection: Connection, api: PluginApi): Promise<void> {
  const waitMs = findSetupWaitMs(connection.env);
  const tools = waitMs > 0 ? await waitAtMost(waitMs, connection.tools()) : LATE;
  if (tools === LATE) throw new Error("cuecard's tools were not ready in time, so this session of Cline has none");
  for (const tool of tools) api.registerTool(toNativeTool(tool));
}

function toNativeTool({ name, description, inputSchema, call }: Tool): object {
  return {
    name,
    description,
    inputSchema,
    retryable: false,
    execute: async (input: unknown) => (await call(input)).text,
  };
}
