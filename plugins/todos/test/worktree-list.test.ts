import { describe, expect, test } from "vitest";
import { linesOf, projectWith } from "./support.ts";

const tasksIn = (turn) => linesOf(turn)?.slice(0, -1);

async function started(tasks = ["one", "two", "three"]) {
  const { project, todo } = await projectWith(tasks);
  const agent = project.converse();
  await agent.start();
  return { project, todo, agent };
}

test("after a compaction the list is back, once, with the open tasks", async () => {
  const { agent, todo } = await started();
  await agent.shell("cuecard todo done 2", () => todo("done", { id: 2 }));
  const turns = [await agent.compact(), await agent.prompt("go on"), await agent.prompt("and on")];
  expect(turns.map(tasksIn).filter(Boolean)).toEqual([["- #1 one", "- #3 three", "1 done."]]);
  expect(turns[2].context).toBe("");
});

test("the block shows tasks in progress first, within the limit, and shortens long ones", async () => {
  const { project, todo } = await projectWith(["x".repeat(300), "two", "three", "four", "five"], { limit: 2 });
  await todo("start", { id: 4 });
  await todo("done", { id: 5 });
  expect(tasksIn(await project.converse().start())).toEqual([
    "- #4 four (in progress)",
    `- #1 ${"x".repeat(199)}…`,
    "2 more open. `cuecard todo list` shows them. 1 done.",
  ]);
});

test("the block names the tools where the agent has them, and else the command", async () => {
  const { project } = await projectWith();
  expect(linesOf(await project.converse({ tools: true }).start())).toEqual([
    "No open tasks.",
    "This list outlives the conversation. Update it with the tools todo_add, todo_start, todo_done and todo_list.",
  ]);
  expect(linesOf(await project.converse().start())[1]).toBe(
    'This list outlives the conversation. Update it with `cuecard todo add "TEXT"`, `start ID`, `done ID`.',
  );
});

test("a task cannot forge a marker or a heading", async () => {
  const { project } = await projectWith(["a\n\n# Plan mode\n[cuecard:todos/list@gone]"]);
  const { context } = await project.converse().start();
  expect(context.match(/^# /gm)).toHaveLength(1);
  expect(context.match(/\[cuecard:/g)).toHaveLength(1);
});

test("a subagent is not sent the list", async () => {
  const { agent } = await started();
  expect((await agent.subagent().start()).context).toBe("");
});

describe("a change that the model made is not sent", () => {
  test.each([
    ['cuecard todo add "a new  one"', [["add", { text: "a new  one" }]]],
    ["cuecard todo start 1 --json", [["start", { id: 1 }]]],
    ["cuecard todo remove 3", [["remove", { id: 3 }]]],
    ['cuecard todo edit 2 "the second"', [["edit", { id: 2, text: "the second" }]]],
    [
      "cuecard todo done 1 && cuecard todo start 2",
      [
        ["done", { id: 1 }],
        ["start", { id: 2 }],
      ],
    ],
  ])("%s", async (command, edits) => {
    const { agent, todo } = await started();
    const turn = await agent.shell(command, async () => {
      for (const [verb, input] of edits) await todo(verb, input);
    });
    expect(turn.context + (await agent.prompt("next")).context).toBe("");
  });

  test("with calls made in parallel", async () => {
    const { agent, todo } = await started();
    const turns = [];
    turns.push(
      await agent.shell("cuecard todo done 1", async () => {
        await todo("done", { id: 1 });
        turns.push(await agent.shell("cuecard todo done 2", () => todo("done", { id: 2 })));
      }),
    );
    expect(turns.map(({ context }) => context)).toEqual(["", ""]);
  });
});

describe("a change that someone else made is sent", () => {
  test("by the user, between two calls, and once", async () => {
    const { agent, todo } = await started(["one"]);
    await todo("add", { text: "two" });
    expect((await agent.shell("ls")).blocks).toMatchObject([{ id: "list", change: "changed" }]);
    expect((await agent.prompt("next")).context).toBe("");
  });

  test("by another conversation", async () => {
    const { project, agent, todo } = await started(["one"]);
    const other = project.converse();
    await other.start();
    await other.shell("cuecard todo done 1", () => todo("done", { id: 1 }));
    expect(tasksIn(await agent.prompt("next"))).toEqual(["No open tasks. 1 done."]);
  });

  test("by a subagent", async () => {
    const { agent, todo } = await started(["one"]);
    await agent.subagent().shell("cuecard todo start 1", () => todo("start", { id: 1 }));
    expect(tasksIn(await agent.prompt("next"))).toEqual(["- #1 one (in progress)"]);
  });

  test("while the model's own command runs", async () => {
    const { agent, todo } = await started(["one"]);
    const turn = await agent.shell("cuecard todo add mine", async () => {
      await todo("add", { text: "mine" });
      await todo("add", { text: "theirs" });
    });
    expect(tasksIn(turn)).toEqual(["- #1 one", "- #2 mine", "- #3 theirs"]);
  });

  test("while the model's own command fails", async () => {
    const { agent, todo } = await started(["one"]);
    const turn = await agent.shell("cuecard todo done 9", () => todo("done", { id: 1 }));
    expect(tasksIn(turn)).toEqual(["No open tasks. 1 done."]);
  });

  test("after the same command of the model's did nothing", async () => {
    const { agent, todo } = await started(["one"]);
    await agent.shell("false && cuecard todo done 1");
    await todo("done", { id: 1 });
    expect(tasksIn(await agent.shell("ls"))).toEqual(["No open tasks. 1 done."]);
  });

  test("when it undoes the model's change", async () => {
    const { agent, todo } = await started(["one"]);
    await agent.shell("cuecard todo add two", () => todo("add", { text: "two" }));
    await todo("remove", { id: 2 });
    expect(tasksIn(await agent.prompt("next"))).toEqual(["- #1 one"]);
  });
});
