import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { shellQuote } from "@cuecard/core";
import { readTextFile, writeFileAtomic } from "@cuecard/files";
import type { Call, NativeCall } from "../calls.ts";
import type { HostProcess } from "../host-process.ts";
import { responsesWire } from "../wires/responses.ts";
import type { Controls, Driver, Stage } from "./driver.ts";

interface Message {
  id?: string;
  method?: string;
  result?: unknown;
  error?: { message: string };
  params?: { threadId?: string; status?: unknown; turn?: { id: string; error?: { message: string } | null } };
}

interface Thread {
  thread: { id: string };
  model: string;
}

interface HookList {
  data: { hooks: { key: string; currentHash: string }[] }[];
}

/** `codex app-server`, which speaks JSON-RPC on stdio. */
export const codex: Driver = {
  packages: ["@openai/codex@0.177.3"],
  wire: responsesWire,
  tokens: { usual: 1000, full: 990_000 },
  translate,
  open,
};

function translate(call: Call, cwd: string): NativeCall[] {
  if ("read" in call) return shell(`cat ${shellQuote(call.read)}`);
  if ("write" in call) return patch(`*** Add File: ${call.write}`, marked("+", call.content));
  if ("edit" in call) {
    // A patch replaces whole lines, so the hunk is the whole file.
    const text = readFileSync(resolve(cwd, call.edit), "utf8");
    return patch(
      `*** Update File: ${call.edit}`,
      "@@",
      marked("-", text),
      marked(
        "+",
        text.replace(call.old, () => call.new),
      ),
    );
  }
  if ("shell" in call) return shell(call.shell);
  if ("question" in call) throw new Error("The answer to a question is not driven on Codex.");
  if ("agent" in call) {
    return [
      { name: "spawn_agent", input: { task_name: `task_${randomUUID().slice(0, 8)}`, message: call.agent } },
      { name: "wait_agent", input: { timeout_ms: 120_000 } },
    ];
  }
  return [{ name: "cuecard" in call ? `mcp__cuecard__${call.cuecard}` : call.tool, input: call.input }];
}

function shell(cmd: string): NativeCall[] {
  return [{ name: "exec_command", input: { cmd, yield_time_ms: 30_000 } }];
}

function patch(...lines: string[]): NativeCall[] {
  return [{ name: "apply_patch", input: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") }];
}

function marked(mark: string, text: string): string {
  return text.replace(/\n$/, "").replace(/^/gm, mark);
}

function renderConfig({ modelUrl, trusted, sandbox }: Stage): string {
  return `model_provider = "mock"
approval_policy = "never"
sandbox_mode = "${sandbox ? "workspace-write" : "danger-full-access"}"
check_for_update_on_startup = false
analytics = { enabled = false }

# Scratch projects lie in the temporary directory, which the sandbox would otherwise leave open.
[sandbox_workspace_write]
exclude_slash_tmp = true
exclude_tmpdir_env_var = true

[model_providers.mock]
name = "mock"
base_url = "${modelUrl}/v1"
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 0
${trusted.map((folder) => `\n[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`).join("")}`;
}

async function open(stage: Stage): Promise<Controls> {
  const config = join(stage.home, ".codex/config.toml");
  // `cuecard init --global` may have registered its server here.
  const server = /^\[mcp_servers\.cuecard\]\n(?:\w.*\n)*/m.exec(readTextFile(config) ?? "")?.[0] ?? "";
  writeFileAtomic(config, `${renderConfig(stage)}\n${server}`);
  let host: HostProcess<Message>;
  let threadId = "";
  let model = "";
  let lastTurn: string | undefined;

  async function call<Result>(method: string, params: object): Promise<Result> {
    const id = randomUUID();
    host.send({ id, method, params });
    const { result, error } = await host.take(`the answer to ${method}`, (message) => message.id === id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result as Result;
  }

  async function start(): Promise<void> {
    host = stage.start([join(stage.bin, "codex"), "app-server"], { MOCK_API_KEY: "dummy" });
    await call("initialize", { clientInfo: { name: "e2e", version: "1" }, capabilities: { experimentalApi: true } });
    host.send({ method: "initialized" });
  }

  async function enter(method: string, params: object): Promise<void> {
    const entered = await call<Thread>(method, params);
    threadId = entered.thread.id;
    model = entered.model;
    await waitForMcpServer();
  }

  /** Codex begins a turn without the tools of a server that is still starting. */
  async function waitForMcpServer(): Promise<void> {
    const isStatus = ({ method, params }: Message): boolean =>
      method === "mcpServer/startupStatus/updated" && params?.threadId === threadId;
    const hasStarted = (message: Message): boolean => isStatus(message) && message.params?.status !== "starting";
    // Any call gives Codex the time to say that a server is starting.
    await call("hooks/list", { cwds: [stage.cwd] });
    if (host.has(isStatus)) await host.take("the MCP server", hasStarted);
  }

  async function turn(method: string, params: object): Promise<void> {
    await call(method, { threadId, ...params });
    const isEnd = (message: Message): boolean =>
      message.method === "turn/completed" && message.params?.threadId === threadId;
    const ended = (await host.take("the end of the turn", isEnd)).params?.turn;
    if (ended?.error) throw new Error(`The turn failed: ${ended.error.message}`);
    lastTurn = ended?.id;
  }

  await start();
  // What a user's approval of each hook in /hooks records.
  const { data } = await call<HookList>("hooks/list", { cwds: [stage.cwd] });
  for (const { key, currentHash } of data.flatMap(({ hooks }) => hooks)) {
    appendFileSync(config, `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
  }
  await enter("thread/start", { cwd: stage.cwd });

  return {
    prompt: (text, planMode) =>
      turn("turn/start", {
        collaborationMode: { mode: planMode ? "plan" : "default", settings: { model } },
        input: [{ type: "text", text }],
      }),
    compact: () => turn("thread/compact/start", {}),
    async resume() {
      await host.finish();
      await start();
      await enter("thread/resume", { threadId });
    },
    clear: () => enter("thread/start", { cwd: stage.cwd, sessionStartSource: "clear" }),
    fork: () => enter("thread/fork", { threadId }),
    rewind: () => call("thread/revert", { threadId, beforeTurnId: lastTurn }),
  };
}
