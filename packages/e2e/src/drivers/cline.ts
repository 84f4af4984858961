import { join, resolve } from "node:path";
import type { Call, ModelRequest, NativeCall } from "../calls.ts";
import type { HostProcess } from "../host-process.ts";
import { TERMINAL_PACKAGE } from "../terminal.ts";
import { chatCompletionsWire } from "../wires/chat-completions.ts";
import { stringsIn, type Wire } from "../wires/wire.ts";
import { ClineScreen } from "./cline-screen.ts";
import { SavedSessions } from "./cline-sessions.ts";
import { type Controls, type Driver, type Stage, writeSettings } from "./driver.ts";

interface Message {
  id?: number;
  method?: string;
  result?: { sessionId?: string };
  error?: object;
}

interface Body {
  messages?: { role: string; content: unknown }[];
}

interface ClineControls extends Controls {
  /** A GPT model is offered `apply_patch` in place of `editor`. It takes effect only before a session's first prompt. */
  chooseModel(id: string): Promise<void>;
  /** Goes on in the terminal interface. Only a prompt that is typed there can be rewound, or `overflow` the window. */
  useScreen(options?: { smallWindow: boolean }): Promise<void>;
}

const PROVIDER = "openai-compatible";
const SUBAGENT = "You are a subagent.";
const FILLER = "Fill the window.";
/** Cline counts the tokens itself, and believes the model up to four times that. Its own prompt has about 7,000. */
const SMALL_WINDOW = 24_000;

/**
 * `cline --acp`, which speaks the Agent Client Protocol. That has no compaction, fork or rewind, so for those the session
 * is resumed in the terminal interface, which takes several times as long to start.
 */
export const cline: Driver = {
  packages: ["cline@3.0.76", TERMINAL_PACKAGE],
  wire: withPadding(withPlainResults(chatCompletionsWire(classify))),
  tokens: { usual: 1000, full: 100_000 },
  translate: (call, cwd) => [translate(call, cwd)],
  open,
};

function classify({ system, tools }: Omit<ModelRequest, "agent">): ModelRequest["agent"] {
  if (tools.length === 0) return "summary";
  return system.includes(SUBAGENT) ? "sub" : "main";
}

/** Cline sends most tools' results as JSON, in which scenarios would not find a text with a quote or a line break. */
function withPlainResults(wire: Wire): Wire {
  return (body, http) => {
    const messages = (body as Body).messages?.map((message) => {
      const isJson = message.role === "tool" && /^(\[\{|\{)"/.test(String(message.content));
      return isJson ? { ...message, content: stringsIn(JSON.parse(String(message.content))) } : message;
    });
    return wire({ ...(body as Body), messages }, http);
  };
}

/** `/compact` keeps the later half of a conversation. A long answer to the filler makes that half hold nothing else. */
function withPadding(wire: Wire): Wire {
  return (body, http) => {
    const exchange = wire(body, http);
    const { messages = [] } = body as Body;
    const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    if (!exchange || !unanswered.some(({ content }) => content === FILLER)) return exchange;
    const length = 2 * JSON.stringify(messages.slice(1)).length;
    return { ...exchange, reply: (answer) => exchange.reply({ ...answer, text: "".padEnd(length, "Padding. ") }) };
  };
}

function translate(call: Call, cwd: string): NativeCall {
  if ("read" in call) return { name: "read_files", input: { files: [{ path: resolve(cwd, call.read) }] } };
  if ("write" in call) return { name: "editor", input: { path: resolve(cwd, call.write), new_text: call.content } };
  if ("edit" in call) {
    return { name: "editor", input: { path: resolve(cwd, call.edit), old_text: call.old, new_text: call.new } };
  }
  if ("shell" in call) return { name: "run_commands", input: { commands: [call.shell] } };
  if ("agent" in call) return { name: "spawn_agent", input: { systemPrompt: SUBAGENT, task: call.agent } };
  if ("cuecard" in call) return { name: call.cuecard, input: call.input };
  if ("tool" in call) return { name: call.tool, input: call.input };
  throw new Error("Cline asks questions only on its screen.");
}

async function open(stage: Stage): Promise<ClineControls> {
  const data = join(stage.home, ".cline/data");
  // The `cline` command only starts this program, and would leave it running when it is killed.
  const program = join(stage.bin, `../@cline/cli-linux-${process.arch}/bin/cline`);
  // With a data directory of its own, Cline starts no background hub, which would outlive the test.
  const argv = [program, "--data-dir", data, "--auto-approve", "true"];
  const env = {
    CLINE_SESSION_BACKEND_MODE: "local",
    CLINE_PROVIDER: PROVIDER,
    CLINE_MODEL: "mock",
    CLINE_API_KEY: "dummy",
    CLINE_NO_AUTO_UPDATE: "1",
    CLINE_TELEMETRY_DISABLED: "1",
    CLINE_DISABLE_CLINE_PASS_NOTICE: "1",
    // On a busy machine the plugin's thread alone can take all of the usual limit to start.
    CLINE_PLUGIN_IMPORT_TIMEOUT_MS: "120000",
  };
  const saved = new SavedSessions(data);
  const place = { cwd: stage.cwd, mcpServers: [] };
  let host: HostProcess<Message> | undefined;
  let screen: ClineScreen | undefined;
  let sessionId = "";
  let requestCount = 0;

  function configure(model: object): void {
    const settings = { provider: PROVIDER, apiKey: "dummy", model: "mock", baseUrl: `${stage.modelUrl}/v1`, ...model };
    const providers = { [PROVIDER]: { settings, updatedAt: new Date().toISOString(), tokenSource: "manual" } };
    writeSettings(join(data, "settings/providers.json"), { version: 1, lastUsedProvider: PROVIDER, providers });
    // Over the protocol it takes only a model that it knows.
    const models = { mock: { id: "mock", name: "mock" } };
    writeSettings(join(data, "settings/models.json"), { version: 1, providers: { [PROVIDER]: { models } } });
  }

  async function request(method: string, params: object): Promise<Message["result"]> {
    const id = ++requestCount;
    host?.send({ jsonrpc: "2.0", id, method, params });
    const response = await host?.take(method, (message) => message.id === id && !message.method);
    if (response?.error) throw new Error(`${method} failed: ${JSON.stringify(response.error)}`);
    return response?.result;
  }

  async function stop(): Promise<void> {
    sessionId = screen?.session ?? sessionId;
    await (screen?.kill() ?? host?.finish());
    [host, screen] = [undefined, undefined];
  }

  async function restart(): Promise<void> {
    await stop();
    configure({});
    host = stage.start([...argv, "--acp"], env);
    await request("initialize", { protocolVersion: 1, clientCapabilities: {} });
  }

  async function openScreen(model: object = {}): Promise<ClineScreen> {
    if (screen) return screen;
    await stop();
    configure(model);
    screen = new ClineScreen(stage, argv, env, saved, sessionId);
    await screen.waitUntilReady();
    return screen;
  }

  async function clear(): Promise<void> {
    if (!host) await restart();
    sessionId = (await request("session/new", place))?.sessionId ?? "";
  }

  async function chooseModel(value: string): Promise<void> {
    await request("session/set_config_option", { sessionId, configId: "model", value });
  }

  async function prompt(text: string, planMode: boolean): Promise<void> {
    if (screen) return screen.prompt(text);
    // It takes effect only before a session's first prompt.
    if (planMode) await request("session/set_mode", { sessionId, modeId: "plan" });
    await request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  }

  await clear();
  return {
    prompt,
    clear,
    chooseModel,
    async resume() {
      await restart();
      await request("session/load", { sessionId, ...place });
    },
    async compact() {
      await prompt(FILLER, false);
      await (await openScreen()).compact();
    },
    fork: async () => (await openScreen()).fork(),
    rewind: async () => (await openScreen()).rewind(),
    settle: () => saved.waitUntilIdle(screen?.session ?? sessionId),
    useScreen: async (options) => void (await openScreen(options?.smallWindow ? { contextWindow: SMALL_WINDOW } : {})),
  };
}
