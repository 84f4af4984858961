import { expect } from "vitest";
import { expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { scenarioOn } from "./support/scenario.ts";

const TODOS = { config: { plugins: { todos: null } } };
const MIRROR = "# Your todo list";
const TASK_TOOLS = { CLAUDE_CODE_ENABLE_TODO_TOOLS: "1" };

const create = (subject) => ({ tool: "TaskCreate", input: { subject, description: "Details." } });
const update = (taskId, status) => ({ tool: "TaskUpdate", input: { taskId, status } });

scenarioOn("claude-code", "the list of TaskCreate and TaskUpdate is mirrored", async ({ setUp, start }) => {
  const project = await setUp(TODOS);
  const session = await start(project, { env: TASK_TOOLS });
  const creations = ["Plan", "Tune the cache", "Drop me", "Release"].map(create);
  const updates = [update("1", "completed"), update("3", "deleted"), update("4", "in_progress")];
  expectNone(await session.prompt("Plan.", [...creations, ...updates]), MIRROR);
  expectNone(await session.prompt("Go on.", [IDLE]), MIRROR);

  await session.compact();
  expectOnce(await session.prompt("Go on."), `${MIRROR}\n- Release (in progress)\n- Tune the cache\n1 done.`);
  const other = await start(project);
  expectOnce(await other.prompt("Take over."), 'has 2 open tasks, starting with "Tune the cache"');

  await session.prompt("Finish.", [update("2", "completed"), update("4", "completed")]);
  expect((await project.cuecard("todo", "list")).mirrored).toBeUndefined();
});

scenarioOn("claude-code", "a task outlives a compaction in the turn that made it", async ({ setUp, start }) => {
  const session = await start(await setUp(TODOS), { env: TASK_TOOLS });
  const requests = await session.prompt("Plan.", [create("Tune the cache"), "overflow", IDLE, IDLE]);
  expect(requests.map(({ agent }) => agent)).toContain("summary");
  expectOnce(requests.at(-1), `${MIRROR}\n- Tune the cache`);
});

scenarioOn("claude-code", "the list of TodoWrite is mirrored", async ({ setUp, start }) => {
  const session = await start(await setUp(TODOS), { env: { ...TASK_TOOLS, CLAUDE_CODE_ENABLE_TASKS: "0" } });
  const todos = [{ content: "Tune the cache", status: "pending", activeForm: "Tuning the cache" }];
  expectNone(await session.prompt("Plan.", [{ tool: "TodoWrite", input: { todos } }, IDLE]), MIRROR);
  await session.compact();
  expectOnce(await session.prompt("Go on."), `${MIRROR}\n- Tune the cache`);
});
