import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAIN_AGENT } from "@cuecard/core";
import { HOST_DEFINITIONS } from "@cuecard/hosts";
import { describe, expect, onTestFinished, test, vi } from "vitest";

// The payloads were recorded from the real program, and cut down to the messages and keys that matter.

const PROJECT = "/home/user/project";
const SILENCE = { context: "", blocks: [], decision: "none", reason: "", messages: [], diagnostics: [] };
const BLOCK = "# Style\nUse tabs.\n[cuecard:config/style@01234567]";

function readPayload(name) {
  const file = new URL(`../../../apps/cli/test/fixtures/payloads/cline/${name}.json`, import.meta.url);
  return JSON.parse(readFileSync(file, "utf8"));
}

/** Loads the plugin as Cline does, over an engine that records its events and replies with `answer`. */
async function load({ answer = (_input) => ({}), sessionId = "1_a", env = {}, listTools = async () => [] } = {}) {
  const [events, emitted, errors, builders, memories] = [[], [], [], [], {}];
  const conversation = {
    getMemory: (agent = MAIN_AGENT) => (memories[agent] ??= {}),
    async send(input) {
      if (input.event) events.push({ agent: input.agent, ...input.event });
      return { ...SILENCE, ...(await answer(input)) };
    },
  };
  const connection = {
    env: { HOME: "/home/user", CLINE_PLUGIN_IMPORT_TIMEOUT_MS: "3600000", ...env },
    run: (_id, handler) => handler(conversation),
    tools: listTools,
    logError: (error) => errors.push(error),
  };
  const adapter = await HOST_DEFINITIONS.find(({ capabilities }) => capabilities.id === "cline").adapter();
  const plugin = await adapter.attach(connection, PROJECT);
  const api = { registerTool() {}, registerMessageBuilder: (builder) => builders.push(builder) };
  await plugin.setup(api, { session: { sessionId }, emitEvent: (...event) => emitted.push(event) });

  /** Runs the hook that the payload's name begins with. The builder then gets the messages, without their ids. */
  const call = async (name, changes = {}) => {
    const answer = await plugin.hooks[name.split("-")[0]]({ ...readPayload(name), ...changes });
    if (!answer?.messages) return answer;
    return { messages: await builders[0].build(answer.messages.map(({ role, content }) => ({ role, content }))) };
  };
  const findEvents = async (name, changes) => {
    events.length = 0;
    await call(name, changes);
    expect(errors).toEqual([]);
    return [...events];
  };
  return { call, findEvents, emitted, errors, hooks: plugin.hooks, build: builders[0].build };
}

async function loadAndPrompt(options) {
  const plugin = await load(options);
  await plugin.call("beforeModel");
  return plugin;
}

const listTexts = (messages) => messages.map(({ content }) => content[0].text);
const withCall = (toolName, input) => ({ toolCall: { toolCallId: "other", toolName, input }, input });
const withMessages = (messages) => ({ snapshot: { agentId: "a", messages }, request: { messages } });
const makePrompt = (id, text, mode = "act") => ({
  id,
  role: "user",
  content: [{ type: "text", text: `<user_input mode="${mode}">${text}</user_input>` }],
});

test.each([
  [
    "beforeModel-subagent",
    [
      { kind: "start", source: "new", agent: expect.stringMatching(/^agent_/) },
      { kind: "prompt", prompt: "Look around.", typed: false },
    ],
  ],
  [
    "afterModel-run_commands",
    [
      { kind: "before-tool", agent: MAIN_AGENT, action: { command: "echo a; exit 3" }, cwd: PROJECT },
      { kind: "before-tool", action: { command: "echo ok" } },
    ],
  ],
  [
    "afterTool-run_commands",
    [
      { kind: "after-tool", action: { command: "echo a; exit 3" }, succeeded: false, exitCode: 3, output: "a\n" },
      { kind: "after-tool", action: { command: "echo ok" }, succeeded: true, exitCode: 0, output: "ok\n" },
    ],
  ],
  ["afterTool-read_files", [{ action: { reads: [`${PROJECT}/src/a.ts`] }, succeeded: true }]],
  ["afterTool-editor", [{ action: { writes: [`${PROJECT}/src/b.ts`] }, succeeded: true }]],
  ["afterTool-editor-failed", [{ kind: "after-tool", succeeded: false }]],
  ["afterRun", [{ kind: "stop", lastMessage: "done", repeated: false }]],
  ["afterRun-subagent", []],
])("the recorded %s gives its events", async (name, expected) => {
  expect(await (await loadAndPrompt()).findEvents(name)).toMatchObject(expected);
});

test.each([
  ["run_commands", "ls", [{ command: "ls" }]],
  ["run_commands", ["ls", { command: "rm", args: ["a b", "$x"] }], [{ command: "ls" }, { command: "rm 'a b' '$x'" }]],
  ["run_commands", { command: "rm a", args: "b" }, [{ command: "rm a" }]],
  [
    "run_commands",
    { commands: ["cat >a <<'E'", "rm b", " E", "ls"] },
    [{ command: "cat >a <<'E'\nrm b\n E" }, { command: "ls" }],
  ],
  ["run_commands", { commands: ["cat <<E", { command: "rm b" }, "E"] }, [{}, { command: "rm b" }, {}]],
  ["read_files", "a", [{ reads: ["a"] }]],
  ["read_files", ["a", { path: "b" }], [{ reads: ["a", "b"] }]],
  ["read_files", { files: 5, paths: { file_path: "a" } }, [{ reads: ["a"] }]],
  ["apply_patch", "*** Delete File: a", [{ writes: ["a"], deletes: ["a"] }]],
  ["search_codebase", { queries: ["a"] }, [{ searches: ["."] }]],
  ["server__tool", {}, [{ effect: "unknown" }]],
])("%s with %j is judged", async (tool, input, actions) => {
  const events = await (await loadAndPrompt()).findEvents("beforeTool-run_commands", withCall(tool, input));
  expect(events.map(({ action }) => action)).toMatchObject(actions);
});

test("a call is judged once, and again if its input is rewritten", async () => {
  const { call, findEvents } = await loadAndPrompt();
  await call("afterModel-run_commands");
  expect(await findEvents("beforeTool-run_commands")).toEqual([]);
  const rewritten = await findEvents("beforeTool-run_commands", { input: "rm a" });
  expect(rewritten).toMatchObject([{ action: { command: "rm a" } }]);
});

test("a compaction is told once, before the next prompt, and earlier deliveries go with their messages", async () => {
  let context = BLOCK;
  const { call, findEvents } = await load({ answer: ({ event }) => (event ? {} : { context }) });
  const [first] = readPayload("beforeModel-second-prompt").request.messages;
  expect(listTexts((await call("beforeModel", withMessages([first]))).messages).at(-1)).toBe(BLOCK);
  context = "";
  expect(listTexts((await call("beforeModel-second-prompt")).messages)[1]).toBe(BLOCK);
  expect(await findEvents("beforeModel-compacted")).toMatchObject([
    { kind: "compacted", cause: "compaction", keptPrompts: ["second prompt"] },
    { kind: "prompt", prompt: "third prompt", typed: true, planMode: false },
  ]);

  const { request } = readPayload("beforeModel-compacted");
  request.messages[0].id = "new in each request";
  expect(await findEvents("beforeModel-compacted", { request })).toEqual([]);
  expect(listTexts((await call("beforeModel-compacted")).messages)).not.toContain(BLOCK);
});

// The next two are written from Cline's source, and were not recorded.
test("a compaction that makes no summary is told, though the first message keeps its id", async () => {
  const { findEvents } = await load();
  const [first, answer, last] = [makePrompt("1", "First"), { id: "2", role: "assistant" }, makePrompt("3", "Next")];
  const { snapshot } = withMessages([first, answer, last]);
  await findEvents("beforeModel", withMessages(snapshot.messages));
  const messages = [{ ...first, metadata: { kind: "compaction", messagesRemoved: 1 } }, last];
  const events = await findEvents("beforeModel", { snapshot, request: { messages } });
  expect(events).toMatchObject([{ kind: "compacted", cause: "compaction", keptPrompts: ["First", "Next"] }]);
});

test("the user's answer to a question is told", async () => {
  const call = { ...withCall("ask_question", { question: "Tabs?" }), result: { output: "Yes" } };
  const events = await (await loadAndPrompt()).findEvents("afterTool-editor", call);
  expect(events).toMatchObject([{ answers: [{ question: "Tabs?", answer: "Yes" }] }]);
});

test("a prompt that is entered while the agent works is told, with its mode, and a reminder is not", async () => {
  const { findEvents } = await load();
  const reminder = { id: "3", role: "user", content: [{ type: "text", text: "Call a tool." }] };
  const messages = [makePrompt("1", "First"), { id: "2", role: "assistant", content: [] }, reminder];
  await findEvents("beforeModel", withMessages(messages));
  const events = await findEvents("beforeModel", withMessages([...messages, makePrompt("4", "Wait", "plan")]));
  expect(events).toMatchObject([{ kind: "prompt", prompt: "Wait", typed: true, planMode: true }]);
});

test("an objection is queued as a prompt, which is not the user's", async () => {
  const answer = ({ event }) => (event?.kind === "stop" && !event.repeated ? { objection: "Read the spec." } : {});
  const { call, findEvents, emitted } = await loadAndPrompt({ answer });
  await call("afterRun");
  const messages = [...readPayload("beforeModel").request.messages, makePrompt("2", "Read the spec.")];
  expect(await findEvents("beforeModel", withMessages(messages))).toMatchObject([{ kind: "prompt", typed: false }]);
  expect(await findEvents("afterRun")).toMatchObject([{ kind: "stop", repeated: true }]);
  expect(emitted).toEqual([["queue_message", { prompt: "Read the spec." }]]);
});

test("a session that is younger than its messages is a fork of the one that they were written in", async () => {
  const data = mkdtempSync(join(tmpdir(), "cuecard-cline-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  const messages = [makePrompt("1", "First"), { id: "2", role: "assistant", createdAt: 25 }, makePrompt("3", "Next")];
  for (const [id, saved] of Object.entries({ "10_parent": messages, "20_other": [], "30_copy": messages })) {
    mkdirSync(join(data, "sessions", id), { recursive: true });
    writeFileSync(join(data, "sessions", id, `${id}.messages.json`), JSON.stringify(saved));
  }
  const findFirstEvent = async (sessionId) => {
    const { findEvents } = await load({ sessionId, env: { CLINE_DATA_DIR: data } });
    return (await findEvents("beforeModel", withMessages(messages)))[0];
  };
  expect(await findFirstEvent("40_fork")).toMatchObject({ fork: { parent: "10_parent" }, keptPrompts: ["First"] });
  expect(await findFirstEvent("10_parent")).toMatchObject({ kind: "start", source: "resume" });
});

test("a delivery goes last where another plugin has changed the messages", async () => {
  const { hooks, build } = await load({ answer: ({ event }) => (event ? {} : { context: BLOCK }) });
  const { messages } = await hooks.beforeModel(readPayload("beforeModel"));
  const texts = listTexts(await build([makePrompt("0", "Another's"), ...messages]));
  expect(texts).toEqual([expect.stringContaining("Another's"), expect.stringContaining("First"), BLOCK]);
});

test("of two copies, the second stays silent", async () => {
  const [first, second] = [await load(), await load()];
  const request = await first.hooks.beforeModel(readPayload("beforeModel"));
  expect(await second.findEvents("beforeModel", { request })).toEqual([]);
  expect(await second.call("beforeTool-run_commands")).toBeUndefined();
});

describe("within Cline's time limits", () => {
  const NOT_JUDGED = { skip: true, reason: expect.stringContaining("could not check this call") };
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** What `work` gives, which it must do before the fake clock has run for `limitMs`. */
  async function finishWithin(limitMs, work) {
    const settled = vi.fn();
    void work.then(settled);
    await vi.advanceTimersByTimeAsync(limitMs - 1);
    await vi.waitUntil(() => settled.mock.calls.length > 0, { interval: 0 });
    return work;
  }

  function useFakeClock() {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
  }

  test("a slow verdict has the time of two hooks, and a call with none by then is refused", async () => {
    const play = async (judgingMs) => {
      const deny = () => pause(judgingMs).then(() => ({ decision: "deny", reason: "No." }));
      const { call } = await loadAndPrompt({ answer: ({ event }) => (event?.kind === "before-tool" ? deny() : {}) });
      useFakeClock();
      await finishWithin(2500, call("afterModel-run_commands"));
      return finishWithin(2500, call("beforeTool-run_commands"));
    };
    expect(await play(4000)).toEqual({ skip: true, reason: "No." });
    expect(await play(60_000)).toEqual(NOT_JUDGED);
  });

  test("a plugin that was loaded afresh in the middle of a call refuses it", async () => {
    expect(await (await load()).call("beforeTool-run_commands")).toEqual(NOT_JUDGED);
  });

  test("a slow delivery is put in by the message builder", async () => {
    const answer = ({ event, deliver }) =>
      event || deliver === false ? {} : pause(9000).then(() => ({ context: BLOCK }));
    const { hooks, build } = await load({ answer });
    useFakeClock();
    const { messages } = await finishWithin(1, hooks.beforeModel(readPayload("beforeModel")));
    expect(listTexts(await finishWithin(10_000, build(messages)))).toEqual([expect.stringContaining("First"), BLOCK]);
  });

  test("tools are not listed where the load has used up its time", async () => {
    const clock = vi.spyOn(performance, "now").mockReturnValue(6000);
    onTestFinished(() => clock.mockRestore());
    const listTools = vi.fn(async () => []);
    await load({ listTools, env: { CLINE_PLUGIN_IMPORT_TIMEOUT_MS: "" } });
    expect(listTools).not.toHaveBeenCalled();
    await load({ listTools });
    expect(listTools).toHaveBeenCalled();
  });

  test("tools that are slow to list do not cost the guards", async () => {
    useFakeClock();
    const answer = () => ({ decision: "deny", reason: "No." });
    const { call, errors } = await finishWithin(
      4000,
      loadAndPrompt({ answer, listTools: () => new Promise(() => {}) }),
    );
    expect(errors).toMatchObject([{ message: expect.stringContaining("not ready in time") }]);
    expect(await call("beforeTool-run_commands")).toEqual({ skip: true, reason: "No." });
  });
});
