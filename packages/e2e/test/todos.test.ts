import { expect } from "vitest";
import { CLI } from "./support/project.ts";
import { additions, expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { findNextHost, scenario, scenarioOn } from "./support/scenario.ts";

const TODOS = { config: { plugins: { todos: null } } };
const LIST = "# Task list";

/** Each host's own todo tool, with one open task. */
const OWN_TODO_INPUT = {
  write_todos: { todos: [{ description: "Tune the cache", status: "pending" }] },
  todo_write: { todos: [{ id: "1", content: "Tune the cache", status: "pending" }] },
  todowrite: { todos: [{ content: "Tune the cache", status: "pending", priority: "high" }] },
};

/** A step that changes the list in the way that the block says to. */
const asTheBlockSays = (verb, input) => (request) => {
  const cli = request.text.match(/Update it with `(.+) todo add "TEXT"`/)?.[1];
  if (cli) return { shell: `${cli} todo ${verb} "${Object.values(input)}"` };
  expect(request.text).toContain("Update it with the tools todo_add");
  return { cuecard: `todo_${verb}`, input };
};

scenario("the task list is back after a compaction, and shows under another host", async ({ host, setUp, start }) => {
  const other = findNextHost(host).id;
  const project = await setUp({ ...TODOS, hosts: [host.id, other] });
  await project.cuecard("todo", "add", "Write the migration");
  await project.cuecard("todo", "add", "Update the docs");
  const session = await start(project, { sandbox: true });

  const requests = await session.prompt("Begin.", [
    asTheBlockSays("add", { text: "Tag the release" }),
    asTheBlockSays("done", { id: 1 }),
    async () => void (await project.cuecard("todo", "start", "2")),
    IDLE,
  ]);
  expectOnce(requests.slice(0, -1), [LIST, "- #1 Write the migration\n- #2 Update the docs\n"]);
  const current = "- #2 Update the docs (in progress)\n- #3 Tag the release\n1 done.";
  expectOnce(additions(requests).at(-1), current);

  await session.compact();
  expectOnce(await session.prompt("Go on.", [IDLE]), [LIST, current]);
  expectOnce(await (await start(project, { host: other })).prompt("Take over."), [LIST, current]);
});

scenario(
  "the host's own todo list is restored, and a new conversation hears of it",
  async ({ host, setUp, start, cannotRun }) => {
    const session = await start(await setUp(TODOS));
    const [{ tools }] = await session.prompt("Begin.");
    const tool = tools.find((name) => /todo/i.test(name) && !/todo_(?!write)\w+$/.test(name));
    if (!tool) {
      // Claude Code has a todo tool, but offers it only to some models.
      expect(host.todoTool === undefined || host.id === "claude-code").toBe(true);
      return cannotRun("The host offers no todo tool.");
    }
    expect(host.todoTool).toBe(tool);
    expectNone(await session.prompt("Plan.", [{ tool, input: OWN_TODO_INPUT[tool] }, IDLE]), "# Your todo list");
    await session.compact();
    expectOnce(await session.prompt("Go on."), "# Your todo list\n- Tune the cache");
    await session.clear();
    expectOnce(await session.prompt("Start afresh."), 'has 1 open task, starting with "Tune the cache"');
  },
);

scenario("a task added by tool shows in cuecard todo list", async ({ setUp, start }) => {
  const project = await setUp({ ...TODOS, flags: ["--mcp"] });
  const session = await start(project);
  const requests = await session.prompt("Begin.", [{ cuecard: "todo_add", input: { text: "Tag the release" } }, IDLE]);
  expectOnce(requests, [LIST, "Update it with the tools todo_add"]);
  expectOnce(requests.at(-1), "Added task 1: Tag the release");
  expect((await project.cuecard("todo", "list")).todos).toEqual([
    { id: 1, text: "Tag the release", status: "pending" },
  ]);
});

scenarioOn("claude-code", "an agent on another host cannot take a started task unawares", async ({ setUp, start }) => {
  const project = await setUp({ config: { plugins: { todos: null } }, hosts: ["claude-code", "codex"] });
  await project.cuecard("todo", "add", "Write the migration");
  const startTask = (flag = "") => ({ shell: `${process.execPath} ${CLI} todo start 1 ${flag}` });
  await (await start(project)).prompt("Begin.", [startTask()]);

  const other = await start(project, { host: "codex" });
  const [first, refused] = await other.prompt("Begin.", [startTask(), startTask("--take")]);
  expectOnce(first, "(in progress in another conversation, on claude-code)");
  expectOnce(refused, "Task 1 is in progress in another conversation (claude-code");
  expect((await project.cuecard("todo", "list")).todos).toMatchObject([{ status: "in_progress", host: "codex" }]);
});
