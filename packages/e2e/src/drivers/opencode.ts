import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
import { type Call, makeQuestionInput, type NativeCall, type Question } from "../calls.ts";
import type { HostProcess } from "../host-process.ts";
import { waitFor } from "../wait.ts";
import { chatCompletionsWire } from "../wires/chat-completions.ts";
import { type Controls, type Driver, type Stage, writeSettings } from "./driver.ts";

/** What differs between OpenCode and the hosts that are built on it. */
interface Variant {
  /** The name of its program, which also names its settings and begins its variables. */
  name: string;
  packages: string[];
  /** The agent that works outside plan mode. */
  defaultAgent: string;
  /** The stream of its server's events. The default is that of the project. */
  eventPath?: string;
  env?: Record<string, string>;
}

export const opencode = createDriver({ name: "opencode", packages: ["opencode-ai@1.19.5"], defaultAgent: "build" });

/** Drives `opencode serve` or its like, the server behind the terminal interface. */
export function createDriver(variant: Variant): Driver {
  return {
    packages: variant.packages,
    wire: chatCompletionsWire(({ system, tools }, { headers }) => {
      if (tools.length === 0) return /title generator/i.test(system) ? undefined : "summary";
      return headers["x-parent-session-id"] ? "sub" : "main";
    }),
    tokens: { usual: 1000, full: 199_000 },
    translate: (call, cwd) => [translate(call, cwd)],
    open: (stage) => open(variant, stage),
  };
}

interface Answer {
  info: { parentID: string; error?: object };
}

const MODEL = { providerID: "mock", modelID: "mock" };

function makeEnvironment({ name, env }: Variant): Record<string, string> {
  const switches = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD"];
  return {
    ...Object.fromEntries(switches.map((feature) => [`${name.toUpperCase()}_DISABLE_${feature}`, "1"])),
    // The host tries to install its plugin package at start-up; this makes that fail at once.
    npm_config_offline: "true",
    ...env,
  };
}

function translate(call: Call, cwd: string): NativeCall {
  if ("read" in call) return { name: "read", input: { filePath: resolve(cwd, call.read) } };
  if ("write" in call) return { name: "write", input: { filePath: resolve(cwd, call.write), content: call.content } };
  if ("edit" in call) {
    return { name: "edit", input: { filePath: resolve(cwd, call.edit), oldString: call.old, newString: call.new } };
  }
  if ("shell" in call) return { name: "bash", input: { command: call.shell, description: "A command" } };
  if ("question" in call) return { name: "question", input: makeQuestionInput(call) };
  if ("agent" in call)
    return { name: "task", input: { description: "Subtask", prompt: call.agent, subagent_type: "general" } };
  return { name: "cuecard" in call ? call.cuecard : call.tool, input: call.input };
}

async function open(variant: Variant, stage: Stage): Promise<Controls> {
  const { name, defaultAgent } = variant;
  writeSettings(join(stage.home, ".config", name, `${name}.json`), {
    model: "mock/mock",
    enabled_providers: ["mock"],
    provider: {
      mock: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${stage.modelUrl}/v1`, apiKey: "dummy" },
        models: { mock: { limit: { context: 200_000, output: 8000 } } },
      },
    },
    permission: { external_directory: "allow", doom_loop: "allow", read: "allow", bash: "allow" },
    // By default recent turns outlive a compaction, and in a test all turns are recent.
    compaction: { tail_turns: 0 },
    share: "disabled",
    snapshot: false,
  });
  let host: HostProcess<{ line?: string }>;
  let port = 0;
  let session = "";
  let lastPrompt: string | undefined;

  async function start(): Promise<void> {
    host = stage.start(
      [join(stage.bin, name), "serve", "--hostname=127.0.0.1", "--print-logs"],
      makeEnvironment(variant),
    );
    const { line } = await host.take("its start", (message) => Boolean(message.line?.includes("listening on")));
    port = Number(line?.match(/:(\d+)/)?.[1]);
    // What the terminal interface would show comes as events. The stream breaks off when the host is stopped.
    createInterface({ input: await send(variant.eventPath ?? "/event") })
      .on("line", onEvent)
      .on("error", (error) => stage.log(`/event: ${error.message}`));
  }

  function onEvent(line: string): void {
    if (line.includes('"tui.toast.show"')) stage.log(line);
    if (!line.includes('"question.asked"')) return;
    const event = JSON.parse(line.replace(/^data: /, ""));
    const { id, questions }: { id: string; questions: Question[] } = (event.payload ?? event).properties;
    // Kilo's first option for a finished plan would leave this session.
    const answers = questions.map(({ options }) => [options.find(({ label }) => label !== "Start new session")?.label]);
    api(`/question/${id}/reply`, { answers }).catch((error: unknown) => stage.log(String(error)));
  }

  async function send(path: string, body?: object): Promise<IncomingMessage> {
    const socket = await stage.connect(port);
    const options = { path, port, method: body ? "POST" : "GET", headers: { "content-type": "application/json" } };
    const sent = request({ ...options, createConnection: () => socket }).end(JSON.stringify(body));
    const [response] = (await once(sent, "response", { signal: AbortSignal.timeout(300_000) })) as [IncomingMessage];
    sent.on("error", (error) => stage.log(`${path}: ${error.message}`));
    return response;
  }

  async function api<Result>(path: string, body?: object): Promise<Result> {
    const response = await send(path, body);
    const text = await readText(response);
    if (response.statusCode !== 200) throw new Error(`${path}: ${response.statusCode} ${text}`);
    return JSON.parse(text) as Result;
  }

  async function enter(path: string): Promise<void> {
    session = (await api<{ id: string }>(path, {})).id;
  }

  await start();
  await enter("/session");
  return {
    async prompt(text, planMode) {
      const agent = planMode ? "plan" : defaultAgent;
      // The terminal interface sends a slash command to an endpoint of its own.
      const [, command, words = ""] = /^\/(\S+) ?(.*)$/s.exec(text) ?? [];
      const { info } = await (command
        ? api<Answer>(`/session/${session}/command`, { agent, command, arguments: words })
        : api<Answer>(`/session/${session}/message`, { agent, model: MODEL, parts: [{ type: "text", text }] }));
      if (info.error) throw new Error(`The turn failed: ${JSON.stringify(info.error)}`);
      lastPrompt = info.parentID;
    },
    compact: () => api(`/session/${session}/summarize`, MODEL),
    async resume() {
      await host.kill();
      await start();
    },
    clear: () => enter("/session"),
    fork: () => enter(`/session/${session}/fork`),
    rewind: () => api(`/session/${session}/revert`, { messageID: lastPrompt }),
    async settle() {
      await waitFor("the session to go idle", async () => !(session in (await api<object>("/session/status"))));
    },
  };
}
