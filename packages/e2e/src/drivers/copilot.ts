import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { writeFileAtomic } from "@cuecard/files";
import type { Call, ModelRequest, NativeCall } from "../calls.ts";
import type { HostProcess } from "../host-process.ts";
import { chatCompletionsWire } from "../wires/chat-completions.ts";
import type { Controls, Driver, Stage } from "./driver.ts";

interface Result {
  sessionId?: string;
  modes?: { availableModes: { id: string }[] };
}

interface Message {
  id?: number;
  method?: string;
  result?: Result;
  error?: object;
  params?: { update?: { rawOutput?: { message?: string } } };
}

const AGENTS: Record<string, ModelRequest["agent"]> = {
  "conversation-subagent": "sub",
  "conversation-compaction": "summary",
};

/** One `copilot --acp` process, which speaks the Agent Client Protocol. Offline it needs no login. */
export const copilot: Driver = {
  packages: ["@github/copilot@1.0.102"],
  wire: chatCompletionsWire(
    ({ tools }, { headers }) =>
      AGENTS[String(headers["x-interaction-type"])] ?? (tools.length > 0 ? "main" : undefined),
  ),
  tokens: { usual: 1000, full: 127_000 },
  translate: (call, cwd) => [translate(call, cwd)],
  open,
};

function translate(call: Call, cwd: string): NativeCall {
  if ("read" in call) return { name: "view", input: { path: resolve(cwd, call.read) } };
  if ("write" in call) {
    const path = resolve(cwd, call.write);
    // Unlike other hosts' tools, this one fails where the directory is missing.
    mkdirSync(dirname(path), { recursive: true });
    return { name: "create", input: { path, file_text: call.content } };
  }
  if ("edit" in call) {
    return { name: "edit", input: { path: resolve(cwd, call.edit), old_str: call.old, new_str: call.new } };
  }
  if ("shell" in call) return { name: "bash", input: { command: call.shell, description: "A command" } };
  if ("agent" in call) {
    const input = { name: "subtask", description: "Subtask", prompt: call.agent, agent_type: "general-purpose" };
    return { name: "task", input };
  }
  if ("cuecard" in call) return { name: `cuecard-${call.cuecard}`, input: call.input };
  if ("tool" in call) return { name: call.tool, input: call.input };
  throw new Error("Copilot CLI asks questions only on its screen.");
}

/** Without its screen, Copilot CLI says no to a hook's question by itself, and reports the question. */
function findQuestion({ params }: Message): string | undefined {
  return /^Denied by user via preToolUse hook prompt: (.*)/s.exec(params?.update?.rawOutput?.message ?? "")?.[1];
}

async function open(stage: Stage): Promise<Controls> {
  const env = {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${stage.modelUrl}/v1`,
    COPILOT_MODEL: "mock",
    // Its first start unpacks over 200 MB there, so all scratch homes share one.
    XDG_CACHE_HOME: resolve(stage.bin, "../../cache"),
  };
  const place = { cwd: stage.cwd, mcpServers: [] };
  let host: HostProcess<Message>;
  let session: Result = {};
  let requestCount = 0;
  let isPlanning = false;

  async function request(method: string, params: object): Promise<Result> {
    const id = ++requestCount;
    host.send({ jsonrpc: "2.0", id, method, params });
    const isResponse = (message: Message): boolean => message.id === id && !message.method;
    for (;;) {
      const message = await host.take(method, (next) => isResponse(next) || findQuestion(next) !== undefined);
      if (message.error) throw new Error(`${method} failed: ${JSON.stringify(message.error)}`);
      if (isResponse(message)) return message.result ?? {};
      // A resumed session plays its earlier calls back.
      if (method === "session/prompt") stage.asked(findQuestion(message) ?? "");
    }
  }

  async function start(): Promise<void> {
    // The host adds comments to this file, so it is replaced and not read.
    writeFileAtomic(join(stage.home, ".copilot/config.json"), JSON.stringify({ trustedFolders: stage.trusted }));
    host = stage.start([process.execPath, join(stage.bin, "copilot"), "--acp", "--allow-all"], env);
    await request("initialize", { protocolVersion: 1, clientCapabilities: {} });
  }

  async function clear(): Promise<void> {
    session = await request("session/new", place);
  }

  async function prompt(text: string, planMode: boolean): Promise<void> {
    const { sessionId, modes } = session;
    if (planMode !== isPlanning) {
      const mode = modes?.availableModes.find(({ id }) => id.endsWith(planMode ? "#plan" : "#agent"));
      await request("session/set_mode", { sessionId, modeId: mode?.id });
      isPlanning = planMode;
    }
    await request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  }

  await start();
  await clear();
  return {
    prompt,
    compact: () => prompt("/compact", isPlanning),
    async resume() {
      await host.finish();
      await start();
      await request("session/load", { sessionId: session.sessionId, ...place });
    },
    clear,
  };
}
