import { afterEach, expect, test, vi } from "vitest";
import { linesOf, projectWith } from "./support.ts";

const MINUTE_MS = 60_000;
const HELD = "- #1 one (in progress in another conversation, on test)";

afterEach(() => vi.useRealTimers());

/** Two conversations, of which the first has started task 1. */
async function twoAgents() {
  const { project, todo } = await projectWith(["one"]);
  const [first, second] = [project.converse(), project.converse()];
  await first.start();
  await second.start();
  const start = async (agent, { take = false } = {}) => {
    let result = {};
    const turn = await agent.shell(`cuecard todo start 1${take ? " --take" : ""}`, async () => {
      result = await todo("start", { id: 1, take });
    });
    return { ...result, turn };
  };
  await start(first);
  return { project, todo, first, second, start };
}

function passMinutes(count) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + count * MINUTE_MS });
}

test("a started task records its conversation, and others see that it is taken", async () => {
  const { todo, first, second } = await twoAgents();
  expect((await todo("list")).data.todos).toEqual([
    { id: 1, text: "one", status: "in_progress", conversation: first.conversation, host: "test" },
  ]);
  expect(linesOf(await second.prompt("go"))[0]).toBe(HELD);
  expect(linesOf(await first.compact())[0]).toBe("- #1 one (in progress)");
});

test("neither another conversation nor the user starts a held task without --take", async () => {
  const { todo, first, second, start } = await twoAgents();
  const refusal = { exitCode: 1, status: [{ code: "todo_held", fix: expect.stringContaining("start 1 --take") }] };
  expect(await start(second)).toMatchObject(refusal);
  expect(await todo("start", { id: 1 })).toMatchObject(refusal);
  expect((await todo("list")).data.todos[0].conversation).toBe(first.conversation);
});

test("the holder and its subagents may start it again", async () => {
  const { first, start } = await twoAgents();
  expect([(await start(first)).exitCode, (await start(first.subagent())).exitCode]).toEqual([0, 0]);
});

test("--take moves the task, and the conversation that lost it is told", async () => {
  const { first, second, start } = await twoAgents();
  expect((await start(second, { take: true })).data.todos[0].conversation).toBe(second.conversation);
  expect(linesOf(await first.prompt("go"))[0]).toBe(HELD);
  expect((await second.prompt("go")).context).toBe("");
});

test("a conversation holds its task while it works, and loses it after an hour's silence", async () => {
  const { first, second, start } = await twoAgents();
  passMinutes(50);
  await first.subagent().read("a.ts");
  passMinutes(50);
  expect((await start(second)).exitCode).toBe(1);
  passMinutes(11);
  expect((await start(second)).exitCode).toBe(0);
});

test("a finished task is held by nobody", async () => {
  const { todo, second, start } = await twoAgents();
  expect((await todo("done", { id: 1 })).data.todos).toEqual([{ id: 1, text: "one", status: "done" }]);
  expect((await start(second)).exitCode).toBe(0);
});

test("of two conversations that start a task at once, the one that did not get it is told", async () => {
  const { project, todo } = await projectWith(["one"]);
  const [first, second] = [project.converse(), project.converse()];
  await first.start();
  const turn = await first.shell("cuecard todo start 1", () =>
    second.shell("cuecard todo start 1", () => todo("start", { id: 1 })),
  );
  expect(linesOf(turn)[0]).toBe(HELD);
});
