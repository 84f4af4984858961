import { execFile, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { createProject } from "@cuecard/testkit";
import { expect, test } from "vitest";
import plugin from "../src/index.ts";
import { projectWith } from "./support.ts";

const CLI = fileURLToPath(new URL("../../../apps/cli/dist/cuecard.cjs", import.meta.url));
const DIE_IN_WRITE = fileURLToPath(new URL("fixtures/die-in-write.cjs", import.meta.url));

const textsIn = ({ data }) => data.todos.map(({ text }) => text);

/** A project whose stored list is `value`, put there by a plugin of the same name. */
async function projectStoring(value) {
  const state = (path, change) => ({
    path,
    description: "",
    access: "cli",
    run: (_, { transact }) => transact(change),
  });
  const commands = async () => [
    ...(await plugin.commands()),
    state(["store"], (worktree) => worktree.set(value) ?? {}),
    state(["stored"], (worktree) => ({ data: { value: worktree.get() } })),
  ];
  const project = await createProject({ plugins: [{ ...plugin, commands }] });
  await project.run(["store"]);
  return project;
}

const FORMAT_1 = {
  version: 1,
  tasks: [{ id: 7, text: "Ship it", status: "in_progress" }],
  nextId: 9,
  changeCount: 12,
  changes: [{ verb: "start", subject: "7" }],
  mirrors: [{ conversation: "c1", host: "Acme", todos: [{ text: "Build", status: "pending" }] }],
};

test("fifty processes that add a task at once lose none", async () => {
  const { project, todo } = await projectWith();
  const texts = Array.from({ length: 50 }, (_, index) => `task ${index}`);
  const add = (text) => promisify(execFile)(process.execPath, [CLI, "todo", "add", text], { cwd: project.root });
  await Promise.all(texts.map(add));
  const listed = await todo("list");
  expect(textsIn(listed).sort()).toEqual(texts.sort());
  expect(new Set(listed.data.todos.map(({ id }) => id)).size).toBe(50);
});

test("a kill at any write of todo add loses no task and blocks no later command", async () => {
  const { project, todo } = await projectWith(["first"]);
  const outcomes = new Set();
  for (let step = 1; !outcomes.has("survived"); step++) {
    const before = textsIn(await todo("add", { text: `before ${step}` }));
    const { signal, status } = spawnSync(process.execPath, ["--require", DIE_IN_WRITE, CLI, "todo", "add", "doomed"], {
      cwd: project.root,
      env: { ...process.env, DIE_AT: String(step) },
    });
    expect(signal ?? status).toBeOneOf(["SIGKILL", 0]);
    const after = textsIn(await todo("list"));
    expect(after).toBeOneOf([before, [...before, "doomed"]]);
    outcomes.add(signal ? `killed with ${after.length - before.length} added` : "survived");
  }
  expect(outcomes).toEqual(new Set(["killed with 0 added", "killed with 1 added", "survived"]));
});

test("a list in format 1 opens whole", async () => {
  const project = await projectStoring(FORMAT_1);
  await project.run(["todo", "add"], { text: "More" });
  expect((await project.run(["todo", "list"])).data).toEqual({
    todos: [...FORMAT_1.tasks, { id: 9, text: "More", status: "pending" }],
    mirrored: FORMAT_1.mirrors,
  });
});

test.each([
  ["from a newer cuecard", { ...FORMAT_1, version: 2 }],
  ["that is damaged", { ...FORMAT_1, tasks: [{ id: 1 }] }],
])("a list %s is named by doctor and never overwritten", async (_, value) => {
  const project = await projectStoring(value);
  expect((await project.run(["todo", "add"], { text: "x" })).status).toMatchObject([{ code: "todo_list_unreadable" }]);
  await project.converse().send({ kind: "after-tool", todos: [{ text: "x", status: "pending" }] });
  expect(await project.check()).toContainEqual(expect.objectContaining({ code: "todo_list_unreadable" }));
  expect((await project.run(["stored"])).data.value).toEqual(value);
});

test("the list takes 1,000 tasks and no more", async () => {
  const tasks = Array.from({ length: 999 }, (_, index) => ({ id: index + 1, text: "x", status: "done" }));
  const project = await projectStoring({ ...FORMAT_1, tasks, nextId: 1000 });
  expect((await project.run(["todo", "add"], { text: "last" })).text).toBe("Added task 1000: last");
  expect((await project.run(["todo", "add"], { text: "over" })).status).toMatchObject([{ code: "todo_list_full" }]);
});
