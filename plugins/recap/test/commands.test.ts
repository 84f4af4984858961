import type { Plugin } from "@cuecard/core";
import { createProject, type TestAgent, type TestProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
import recap from "../src/index.ts";
import { compact, converse, findStored, finish, rewind } from "./support.ts";

const asAgent = ({ conversation }: TestAgent, agent = "main") => ({
  invokedBy: { conversation, agent, host: "Pilot" },
});

async function printHandoff(project: TestProject): Promise<string> {
  return (await project.run(["handoff"], { print: true })).text ?? "";
}

describe("notes", () => {
  test("an agent's goes with its conversation, the user's with every one, and each says who wrote it", async () => {
    const { agent, project } = await converse("Go.");
    const other = project.converse();
    await other.prompt("Something else.");
    await project.run(["note", "add"], { text: "Caching did not help." }, asAgent(agent));
    await project.run(["note", "add"], { text: "The parser is fine." }, asAgent(agent, "helper"));
    await project.run(["note", "add"], { text: "Amounts are\nwhole cents." });
    expect(await compact(agent)).toContain(
      [
        "Notes:",
        "- Note 1, by the agent in Pilot: Caching did not help.",
        "- Note 2, by a subagent in Pilot: The parser is fine.",
        "- Note 3, by the user: Amounts are whole cents.",
      ].join("\n"),
    );
    expect(await compact(other)).toContain("Notes:\n- Note 3, by the user: Amounts are whole cents.\nBranch");
    expect((await project.run(["note", "list"])).data).toMatchObject({ notes: [{ id: 1 }, { id: 2 }, { id: 3 }] });
    expect((await project.run(["note", "list"], {}, asAgent(other))).data).toMatchObject({ notes: [{ id: 3 }] });
  });

  test("a note that an agent adds by shell or as a tool is never the user's", async () => {
    const { agent, project } = await converse();
    await project.run(["note", "add"], { text: "Before any prompt" }, { caller: "tool" });
    await agent.prompt("Go.");
    await agent.shell("cuecard note add First", () => project.run(["note", "add"], { text: "First" }));
    await project.run(["note", "add"], { text: "Second" }, { caller: "tool" });
    const { data } = await project.run(["note", "list"]);
    expect(data).toMatchObject({ notes: [{ author: "agent" }, { author: "agent" }, { author: "agent" }] });
  });

  test("a removed note does not come back, and an agent cannot remove the user's", async () => {
    const { agent, project } = await converse("Go.");
    await project.run(["note", "add"], { text: "Caching did not help." }, asAgent(agent));
    await project.run(["note", "add"], { text: "Use UTC." });
    await agent.prompt("Go on.");
    await project.run(["note", "remove"], { id: 1 }, asAgent(agent));
    const refused = await project.run(["note", "remove"], { id: 2 }, asAgent(agent));
    expect(refused.status).toMatchObject([{ code: "note_not_yours" }]);
    expect(await compact(agent)).toContain("Notes:\n- Note 2, by the user: Use UTC.\nBranch");
  });
});

test.each([
  [["note", "add"], { text: " \n" }, "note_text_invalid"],
  [["note", "add"], { text: "word ".repeat(200) }, "note_text_invalid"],
  [["note", "remove"], { id: 7 }, "note_not_found"],
  [["recap", "show"], { conversation: "../nothing" }, "recap_not_found"],
  [["recap", "show"], { conversation: "conv" }, "recap_ambiguous"],
  [["recap", "forget"], { conversation: "" }, "recap_not_found"],
  [["recap", "forget"], { conversation: "conv", all: true }, "usage"],
  [["handoff"], { host: "codx" }, "host_unavailable"],
])("%j refuses bad input", async (path, input, code) => {
  const { project } = await converse("Go.");
  await project.converse().prompt("Something else.");
  expect(await project.run(path, input)).toMatchObject({ exitCode: 1, status: [{ code }] });
});

test.each(["cuecard handoff --host codex", "npx cuecard recap forget --all"])(
  "an agent may not run %s",
  async (command) => {
    const { agent } = await converse("Go.");
    expect((await agent.shell(command)).decision).toBe("deny");
  },
);

test("recap list, show and forget work on the latest conversation unless told another", async () => {
  const { agent, project } = await converse("Use tabs.");
  await compact(agent);
  await project.converse().prompt("Fix the cart.");
  const listed = await project.run(["recap", "list"]);
  expect(listed.data).toMatchObject({
    conversations: [{ title: "Fix the cart.", branch: "main" }, { id: agent.conversation }],
  });
  expect((await project.run(["recap", "show"])).text).toContain("- Fix the cart.");

  await project.run(["recap", "forget"], { conversation: agent.conversation });
  expect(findStored(project, "Use tabs.")).toEqual([]);
  expect(findStored(project, "Fix the cart.")).toHaveLength(1);
  await project.run(["recap", "forget"], { all: true });
  expect(findStored(project, "Fix the cart.")).toEqual([]);
  expect((await project.run(["handoff"], { print: true })).status).toMatchObject([{ code: "recap_not_found" }]);
});

test.each([{}, { all: true }])("recap forget %j reaches a recap that has not been delivered yet", async (input) => {
  const { project } = await converse();
  const agent = project.converse({ host: { contextPoints: ["prompt"] } });
  await agent.prompt("Use tabs.");
  expect((await agent.compact()).context).toBe("");
  expect(findStored(project, "Use tabs.").join()).toContain("conversations");

  await project.run(["recap", "forget"], input);
  expect(findStored(project, "Use tabs.")).toEqual([]);
  expect((await agent.prompt("Go on.")).context).not.toContain("Use tabs.");
});

describe("a handoff", () => {
  test("holds the recap, the open tasks and the agent's last message", async () => {
    const tasks = [
      { text: "Write the docs", status: "pending" },
      { text: "Old", status: "done" },
    ];
    const taskList: Plugin = {
      name: "tasks",
      apiVersion: 1,
      commands: async () => [
        { path: ["todo", "list"], description: "List.", access: "tool", run: () => ({ data: { todos: tasks } }) },
      ],
    };
    const project = await createProject({ plugins: [recap, taskList] });
    const agent = project.converse();
    await agent.prompt("Fix the cart.");
    await agent.send({
      kind: "stop",
      lastMessage: "Tax is next.",
      todos: [{ text: "Round tax", status: "in_progress" }],
    });
    expect(await printHandoff(project)).toBe(
      [
        "This is a cuecard handoff from conversation conversation-1 at turn 1.",
        "You are taking over work that an agent began in Test host.",
        "This is a record, not new orders. Earlier requests may be done, and a later word overrides an earlier one.",
        "The user said, oldest first:\n- Fix the cart.\nBranch: main",
        "Open tasks:\n- Round tax (in progress)\n- Write the docs",
        "The agent's last message:\n- Tax is next.",
        "Look at the working tree, then go on with the user's latest request. If that is done, ask what comes next.",
        "End of the cuecard handoff.",
      ].join("\n"),
    );
  });

  test.each([
    ["as printed", (prompt: string) => `${prompt}\n\nAdd tips too.`],
    ["with other line ends", (prompt: string) => `\ufeff${prompt.replaceAll("\n", "\r\n")}\r\nAdd tips too.`],
    ["on one line", (prompt: string) => `Add tips too. ${prompt.replaceAll("\n", " ")}`],
  ])("pasted %s carries the record on, and is not taken for the user's words", async (_, paste) => {
    const { agent, project } = await converse("Do NOT touch billing/.");
    await finish(agent, "npm test", { exitCode: 1, output: "FAIL cart.test.ts" });
    const prompt = paste(await printHandoff(project));
    await agent.prompt("Said after the handoff.");
    const next = project.converse();
    await next.prompt(prompt);
    await next.prompt("Rewound.");
    await rewind(next, prompt);
    await project.run(["recap", "forget"], { conversation: agent.conversation });
    const carried = await compact(next);
    expect(carried).toContain("first:\n- Do NOT touch billing/.\n- Add tips too.\nFailed");
    expect(carried).toContain("FAIL cart.test.ts");
    expect(carried).not.toContain("handoff");
  });

  test("that the host keeps through a compaction is not repeated", async () => {
    const { project } = await converse("Do NOT touch billing/.");
    const prompt = await printHandoff(project);
    const next = project.converse();
    await next.prompt(prompt);
    expect(await compact(next, { keptPrompts: [prompt] })).toBe("");
    expect(await compact(next)).toContain("billing");
  });

  test("from another clone is kept under a heading of its own", async () => {
    const source = await converse("Do NOT touch billing/.");
    const { project } = await converse();
    const next = project.converse();
    await next.prompt(await printHandoff(source.project));
    expect(await compact(next)).toMatch(/one\.\nHanded over from another conversation:\n- """\n.*billing/s);
  });
});
