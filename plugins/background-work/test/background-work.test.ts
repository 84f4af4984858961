import { createProject } from "@cuecard/testkit";
import { expect, test } from "vitest";
import plugin from "../src/index.ts";

const HOW = "Pass `background: true` to the shell tool.";
const running = (id, more = {}) => ({ id, status: "running", ...more });
const report = (agent, ...jobs) => agent.send({ kind: "after-tool", jobs });
const jobsIn = (turn) =>
  turn.blocks
    .find(({ id }) => id === "jobs")
    ?.content.split("\n")
    .slice(1);

async function converse({ background } = { background: HOW }, options = {}) {
  const project = await createProject({ plugins: [plugin], config: { plugins: { "background-work": options } } });
  const agent = project.converse({ host: { background } });
  return { project, agent, first: await agent.start() };
}

test("a host that can run commands in the background gets its own words, once", async () => {
  const { agent, first } = await converse();
  expect(first.blocks).toMatchObject([{ name: "Background work", content: HOW }]);
  expect((await agent.prompt("go")).context).toBe("");
});

test("a host that cannot gets nothing", async () => {
  const { agent, first } = await converse({ background: undefined });
  await report(agent, running("a"));
  expect(first.context + (await agent.compact()).context).toBe("");
});

test("jobs are named only after a compaction, and only those still running", async () => {
  const { agent } = await converse();
  const turns = [
    await report(agent, running("a", { command: "npm run\n  dev", output: "/tmp/a.log" }), running("b")),
    await report(agent, running("c", { command: "make" })),
    await agent.send({ kind: "prompt", typed: false, prompt: "done", jobs: [{ id: "c", status: "ended" }] }),
  ];
  expect(turns.map(({ context }) => context)).toEqual(["", "", ""]);
  expect((await agent.compact()).blocks.at(-1).content).toBe(
    "Started earlier and still running:\n- a: npm run dev (output in /tmp/a.log)\n- b",
  );
});

test("a named job is withdrawn when it ends; a later one and a repeated report change nothing", async () => {
  const { agent } = await converse();
  await report(agent, running("a", { output: "/tmp/a.log" }));
  await agent.compact();
  await agent.send({ kind: "stop", jobs: [running("a")] });
  expect((await report(agent, running("b"))).context).toBe("");
  expect((await report(agent, { id: "a", status: "ended" })).blocks).toMatchObject([
    { id: "jobs", change: "withdrawn" },
  ]);
  expect(jobsIn(await agent.compact())).toEqual(["- b"]);
});

test("jobs do not outlive a restart of the host", async () => {
  const { agent } = await converse();
  await report(agent, running("a"));
  await agent.send({ kind: "start", source: "resume" });
  expect(jobsIn(await agent.compact())).toBeUndefined();
});

test("an agent hears only of its own jobs", async () => {
  const { project, agent } = await converse();
  await report(agent, running("mine"));
  await report(agent.subagent(), running("child"));
  await report(project.converse({ host: { background: HOW } }), running("other"));
  expect(jobsIn(await agent.compact())).toEqual(["- mine"]);
});

test("past the limit, older jobs are counted", async () => {
  const { agent } = await converse({ background: HOW }, { limit: 2 });
  await report(agent, running("a"), running("b"), running("c"));
  expect(jobsIn(await agent.compact())).toEqual(["- b", "- c", "And 1 older."]);
});

test("a subagent is not told how to work in the background", async () => {
  const { agent } = await converse();
  expect((await agent.subagent().start()).context).toBe("");
});
