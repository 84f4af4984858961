import { expect, test } from "vitest";
import { projectWith } from "./support.ts";

test("tasks are added, started, finished and removed, and an id is never used again", async () => {
  const { todo } = await projectWith(["one", "two", "three"]);
  expect((await todo("start", { id: 1 })).text).toBe("Started task 1: one");
  expect((await todo("done", { id: "#2" })).text).toBe("Finished task 2: two");
  expect((await todo("remove", { id: 3 })).text).toBe("Removed task 3: three");
  expect((await todo("add", { text: "four" })).text).toBe("Added task 4: four");
  const listed = await todo("list");
  expect(listed.text).toBe("- #1 one (in progress)\n- #2 two (done)\n- #4 four");
  expect(listed.data).toEqual({
    todos: [
      { id: 1, text: "one", status: "in_progress" },
      { id: 2, text: "two", status: "done" },
      { id: 4, text: "four", status: "pending" },
    ],
  });
});

test("clear takes the finished tasks, or all of them", async () => {
  const { todo } = await projectWith(["one", "two"]);
  await todo("done", { id: 1 });
  expect((await todo("clear", { done: true })).data.todos).toEqual([{ id: 2, text: "two", status: "pending" }]);
  expect((await todo("clear")).data.todos).toEqual([]);
  expect((await todo("list")).text).toBe("No tasks.");
});

test.each([
  ["\ufeff  two\r\nlines\t ", "two lines"],
  ["写测试 🎉 naïve", "写测试 🎉 naïve"],
  ["\u001b[2Jred", "red"],
  ["🎉".repeat(500), "🎉".repeat(500)],
  ["x".repeat(500), "x".repeat(500)],
])("text is kept as one line: %#", async (text, stored) => {
  const { todo } = await projectWith([text]);
  expect((await todo("list")).data.todos[0].text).toBe(stored);
});

test.each([
  ["add", { text: " \n" }, "todo_text_invalid"],
  ["add", { text: "\u200b \u200b" }, "todo_text_invalid"],
  ["add", { text: "x".repeat(501) }, "todo_text_invalid"],
  ["edit", { id: 1, text: " " }, "todo_text_invalid"],
  ["edit", { id: 2, text: "two" }, "todo_not_found"],
  ["start", { id: 2 }, "todo_not_found"],
  ["done", { id: 2 }, "todo_not_found"],
  ["remove", { id: 2 }, "todo_not_found"],
])("todo %s refuses bad input and changes nothing: %#", async (verb, input, code) => {
  const { todo } = await projectWith(["one"]);
  expect(await todo(verb, input)).toMatchObject({ exitCode: 1, status: [{ code, fix: expect.any(String) }] });
  expect((await todo("list")).text).toBe("- #1 one");
});

test("edit changes a task's text, and keeps its id and status", async () => {
  const { todo } = await projectWith(["one"]);
  await todo("start", { id: 1 });
  expect(await todo("edit", { id: 1, text: "the\nfirst" })).toMatchObject({
    text: "Edited task 1: the first",
    data: { todos: [{ id: 1, text: "the first", status: "in_progress" }] },
  });
});

test.each([
  ["cuecard todo clear", "ask"],
  ["cuecard todo list; npx cuecard -C . todo clear --json", "ask"],
  ["sh -c 'cuecard todo clear'", "ask"],
  ["cuecard todo clear --done --no-done", "ask"],
  ["cuecard todo clear --done", "none"],
  ["cuecard todo clear --mirrored --json", "none"],
  ["cuecard todo clear --help", "none"],
  ["cuecard todo add 'todo clear'", "none"],
  ["echo cuecard todo clear", "none"],
])("an agent that runs `%s` gets the decision %s", async (command, decision) => {
  const { project } = await projectWith(["one"]);
  expect((await project.converse({ host: { ask: true } }).shell(command)).decision).toBe(decision);
});

test("clearing through the tool asks too, and is refused where nobody can be asked", async () => {
  const { project } = await projectWith(["one"]);
  const call = (ask) =>
    project.converse({ tools: true, host: { ask } }).send({ kind: "before-tool", tool: "mcp__cuecard__todo_clear" });
  expect([(await call(true)).decision, (await call(false)).decision]).toEqual(["ask", "deny"]);
});
