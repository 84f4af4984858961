import { expect, test } from "vitest";
import { linesOf, projectWith } from "./support.ts";

const host = { title: "Acme", todoTool: "write_todos" };
const USAGE = "Update it with Acme's own task tool.";
const pending = (text) => ({ text, status: "pending" });
const done = (text) => ({ text, status: "done" });
const write = (agent, ...todos) => agent.send({ kind: "after-tool", tool: "write_todos", todos });

async function conversation(project, ...todos) {
  const agent = project.converse({ host });
  await agent.start();
  expect((await write(agent, ...todos)).context).toBe("");
  return agent;
}

test("each conversation gets its own list back after a compaction", async () => {
  const { project, todo } = await projectWith();
  const first = await conversation(project, done("plan"), pending("build"));
  const second = await conversation(project, pending("review"));
  expect((await first.prompt("next")).context).toBe("");
  expect(linesOf(await first.compact(), "mirror")).toEqual(["- build", "1 done.", USAGE]);
  expect(linesOf(await second.compact(), "mirror")).toEqual(["- review", USAGE]);
  expect((await todo("list")).data.todos).toEqual([]);
});

test("a restored list is not sent again as the model works through it", async () => {
  const { project } = await projectWith();
  const agent = await conversation(project, pending("build"), pending("test"));
  await agent.compact();
  expect((await write(agent, done("build"), pending("test"))).context).toBe("");
  expect((await write(agent, done("build"), done("test"))).context).toBe("");
  expect(linesOf(await agent.compact(), "mirror")).toBeUndefined();
});

test("a list that the host reports at a stop is known to the model, and one at a compaction is not", async () => {
  const { project } = await projectWith();
  const agent = project.converse({ host });
  await agent.start();
  await agent.send({ kind: "stop", todos: [pending("build")] });
  expect((await agent.prompt("next")).context).toBe("");
  expect(linesOf(await project.converse().start(), "leftover")[0]).toContain('"build"');
  const compacted = await agent.send({ kind: "compacted", todos: [done("build"), pending("test")] });
  expect(linesOf(compacted, "mirror")).toEqual(["- test", "1 done.", USAGE]);
});

test("a subagent's list and a failed call leave the mirror alone", async () => {
  const { project } = await projectWith();
  const agent = await conversation(project, pending("build"));
  await write(agent.subagent(), pending("look around"));
  await agent.send({ kind: "after-tool", todos: [], succeeded: false });
  expect(linesOf(await agent.compact(), "mirror")[0]).toBe("- build");
});

test("a new conversation hears of the latest unfinished list in one line, and once", async () => {
  const { project } = await projectWith();
  await conversation(project, pending("older"));
  const other = await conversation(project, done("plan"), pending("build"), pending("test"));
  const agent = project.converse();
  expect(linesOf(await agent.start(), "leftover")).toEqual([
    'Another conversation (Acme) has 2 open tasks, starting with "build". `cuecard todo list` shows them.',
  ]);
  await write(other, pending("changed"));
  expect((await agent.prompt("next")).context).toBe("");
  expect(linesOf(await agent.compact(), "leftover")).toBeUndefined();
});

test("a finished list is not mentioned", async () => {
  const { project } = await projectWith();
  await write(await conversation(project, pending("build")), done("build"));
  expect((await project.converse().start()).blocks.map(({ id }) => id)).toEqual(["list"]);
});

test("todo list shows unfinished lists, and only clear --mirrored forgets them", async () => {
  const { project, todo } = await projectWith(["one"]);
  await conversation(project, pending("build"));
  await todo("clear");
  await todo("add", { text: "two" });
  const listed = await todo("list");
  expect(listed.text).toMatch(/^- #2 two\n\nUnfinished in Acme, conversation \S+:\n- build\n/);
  expect(listed.data.mirrored).toMatchObject([{ host: "Acme", todos: [pending("build")] }]);
  await todo("clear", { mirrored: true });
  expect((await todo("list")).text).toBe("- #2 two");
});

test("only the ten latest lists are kept, and an older conversation still gets its own back", async () => {
  const { project, todo } = await projectWith();
  const oldest = await conversation(project, pending("oldest"));
  for (let count = 1; count <= 12; count++) await conversation(project, pending(`task ${count}`));
  const { mirrored } = (await todo("list")).data;
  expect(mirrored).toHaveLength(10);
  expect(mirrored.at(-1).todos).toEqual([pending("task 12")]);
  expect(linesOf(await oldest.compact(), "mirror")).toEqual(["- oldest", USAGE]);
  await todo("clear", { mirrored: true });
  expect(linesOf(await oldest.compact(), "mirror")).toBeUndefined();
});

test("long lists leave room for fewer, and the latest always stays", async () => {
  const { project, todo } = await projectWith();
  await conversation(project, pending("a".repeat(9000)));
  const latest = await conversation(project, pending("b".repeat(20_000)));
  expect((await todo("list")).data.mirrored).toMatchObject([{ conversation: latest.conversation }]);
});
