import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Call, NativeCall } from "../calls.ts";
import { chatCompletionsWire } from "../wires/chat-completions.ts";
import { type Controls, type Driver, type Stage, writeSettings } from "./driver.ts";

interface Message {
  type?: string;
  id?: string;
  success?: boolean;
  error?: string;
  data?: unknown;
  method?: string;
  title?: string;
  message?: string;
}

/** pi in RPC mode, on the Node 22 that it needs. */
export const pi: Driver = {
  packages: ["@earendil-works/pi-coding-agent@1.10.0", "node@22.23.3"],
  wire: chatCompletionsWire(({ tools }) => (tools.length > 0 ? "main" : "summary")),
  tokens: { usual: 1000, full: 195_000 },
  translate: (call) => [translate(call)],
  open,
};

function translate(call: Call): NativeCall {
  if ("read" in call) return { name: "read", input: { path: call.read } };
  if ("write" in call) return { name: "write", input: { path: call.write, content: call.content } };
  if ("edit" in call)
    return { name: "edit", input: { path: call.edit, edits: [{ oldText: call.old, newText: call.new }] } };
  if ("shell" in call) return { name: "bash", input: { command: call.shell } };
  if ("question" in call) throw new Error("pi has no question tool.");
  if ("agent" in call) throw new Error("pi has no subagents.");
  return { name: "cuecard" in call ? call.cuecard : call.tool, input: call.input };
}

async function open(stage: Stage): Promise<Controls> {
  const models = [{ id: "mock", contextWindow: 200_000 }];
  writeSettings(join(stage.home, ".pi/agent/models.json"), {
    providers: { mock: { baseUrl: `${stage.modelUrl}/v1`, api: "openai-completions", apiKey: "dummy", models } },
  });
  // By default the last 20,000 tokens outlive a compaction, which would be the whole of a test.
  writeSettings(join(stage.home, ".pi/agent/settings.json"), {
    compaction: { keepRecentTokens: 1 },
    retry: { enabled: false },
  });
  const argv = [
    join(stage.bin, "node"),
    join(stage.bin, "pi"),
    "--mode",
    "rpc",
    "--approve",
    "--provider",
    "mock",
    "--model",
    "mock",
  ];
  const start = (...flags: string[]) =>
    stage.start<Message>([...argv, ...flags], { PI_OFFLINE: "1", PI_TELEMETRY: "0" });
  let host = start();

  async function call<Data>(command: object): Promise<Data> {
    const id = randomUUID();
    host.send({ id, ...command });
    const { success, error, data } = await host.take("a response", (message) => message.id === id);
    if (!success) throw new Error(`${JSON.stringify(command)}: ${error}`);
    return data as Data;
  }

  return {
    async prompt(text, planMode) {
      if (planMode) throw new Error("pi has no plan mode.");
      await call({ type: "prompt", message: text });
      for (;;) {
        const next = await host.take(
          "the end of the turn",
          ({ type, method }) => type === "agent_settled" || method === "confirm",
        );
        if (next.type === "agent_settled") return;
        stage.asked(`${next.title}\n${next.message}`);
        host.send({ type: "extension_ui_response", id: next.id, confirmed: false });
      }
    },
    compact: () => call({ type: "compact" }),
    async resume() {
      await host.finish();
      host = start("--continue");
    },
    clear: () => call({ type: "new_session" }),
    fork: () => call({ type: "clone" }),
    // Moving back within one session takes the terminal's /tree; this is a fork from before the last prompt.
    async rewind() {
      const { messages } = await call<{ messages: { entryId: string }[] }>({ type: "get_fork_messages" });
      await call({ type: "fork", entryId: messages.at(-1)?.entryId });
    },
  };
}
