import { readFileSync } from "node:fs";
import { HOST_DEFINITIONS } from "@cuecard/hosts";
import { expect, test } from "vitest";

const PROJECT = "/home/user/project";
const kilo = HOST_DEFINITIONS.find(({ capabilities }) => capabilities.id === "kilo");

function readPayload(name: string) {
  const file = new URL(`../../../apps/cli/test/fixtures/payloads/kilo/${name}.json`, import.meta.url);
  return JSON.parse(readFileSync(file, "utf8"));
}

/** Kilo's hooks, on an engine that notes each input and always gives `reply`. */
async function attach(reply = {}) {
  const inputs = [];
  const send = async (input) => {
    inputs.push(input);
    return { context: "", messages: [], decision: "none", ...reply };
  };
  const connection = {
    env: { HOME: "/home/user" },
    run: (_id, handler) => handler({ getMemory: () => ({}), send }),
    tools: async () => [],
    logError: (error) => expect.unreachable(String(error)),
  };
  const client = { session: { get: async () => ({}), messages: async () => ({ data: [] }) } };
  const hooks = await (await kilo.adapter()).attach(connection, { client, directory: PROJECT, worktree: PROJECT });
  const play = (name: string) => {
    const { input, output } = readPayload(name);
    return hooks[name.split("-")[0]](input, output);
  };
  return { hooks, inputs, play };
}

test.each([
  ["chat.message", { kind: "prompt", prompt: "First prompt.", typed: true, planMode: false }],
  ["chat.message-plan", { kind: "prompt", planMode: true }],
  ["tool.execute.before-bash", { kind: "before-tool", action: { command: "false" } }],
  ["tool.execute.before-background_process", { kind: "before-tool", action: { command: "echo x > ../.env" } }],
  ["tool.execute.before-edit", { kind: "before-tool", action: { writes: [`${PROJECT}/src/a.ts`] } }],
  ["tool.execute.after-bash", { kind: "after-tool", succeeded: false, exitCode: 1, output: "" }],
])("the recorded %s becomes its event", async (name, event) => {
  const { inputs, play } = await attach();
  await play(name);
  expect(inputs.at(-1).event).toMatchObject(event);
  expect(inputs.at(-1).event.planDirectories).toContain(`${PROJECT}/.kilo/plans`);
});

test("a refusal of background_process is thrown", async () => {
  const { play } = await attach({ decision: "deny", reason: ".env is protected." });
  await expect(play("tool.execute.before-background_process")).rejects.toThrow(".env is protected.");
});

test.each([
  ["Continue here", [`${PROJECT}/.kilo/plans/a.md`]],
  ["Keep refining", []],
])("after the answer %s, the approved plans are %j", async (answer, plans) => {
  const { hooks, inputs } = await attach();
  await hooks["tool.execute.after"](
    { tool: "plan_exit", sessionID: "one" },
    { metadata: { plan: ".kilo/plans/a.md" } },
  );
  await hooks.event({ event: { type: "question.replied", properties: { sessionID: "one", answers: [[answer]] } } });
  expect(inputs.flatMap(({ event }) => event.approvedPlan ?? [])).toEqual(plans);
});
