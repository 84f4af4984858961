import { join } from "node:path";
import { expect } from "vitest";
import { CLI, projectAt } from "./support/project.ts";
import { additions, expectOnce, from, IDLE } from "./support/requests.ts";
import { scenarioOn } from "./support/scenario.ts";

const PROJECT = {
  config: {
    plugins: { todos: null, "plan-mode": null, "protected-paths": { paths: ["vault/**", "db/migrations/**"] } },
  },
  files: { "vault/a.txt": "1\n", "db/migrations/0001.sql": "one\n", ".gitignore": "trees/\n" },
};
const PLANNING = "Plan mode is on, and";

scenarioOn("claude-code", "from inside a worktree, both checkouts stay guarded", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  // With the config uncommitted, the worktree has none of its own.
  await project.git("rm", "--quiet", "--cached", "cuecard.yaml");
  await project.git("commit", "--quiet", "--message=Keep the config out");
  await project.git("worktree", "add", "--quiet", "trees/fix");
  const session = await start(project);
  const requests = await session.prompt("Work in the worktree.", [
    { shell: "cd trees/fix" },
    { shell: "echo 3 > ../../vault/a.txt" },
    { shell: "echo 3 > vault/a.txt" },
    { shell: `node ${CLI} todo add Tidy` },
  ]);
  expect([project.read("vault/a.txt"), project.read("trees/fix/vault/a.txt")]).toEqual(["1\n", "1\n"]);
  expect(session.questions).toEqual(Array(2).fill(expect.stringContaining("vault/a.txt is protected")));
  expectOnce(requests.at(-1), "Added task 1: Tidy");
  expect((await projectAt(join(project.root, "trees/fix"), project.home).cuecard("todo", "list")).todos).toHaveLength(
    1,
  );
});

scenarioOn(
  "claude-code",
  "plan mode follows the agent and its subagents into new worktrees",
  async ({ setUp, start }) => {
    const project = await setUp(PROJECT);
    await project.cuecard("plan", "on");
    const session = await start(project);
    const steps = [{ shell: "pwd" }, { shell: "echo x > new.txt" }];
    const child = from("sub", await session.prompt("Delegate.", [{ agent: "Write.", steps, inWorktree: true }, IDLE]));
    expectOnce(child.at(-1), PLANNING);
    expect(additions(child)[0].text).toContain(".claude/worktrees/");

    const enter = { tool: "EnterWorktree", input: { name: "fix" } };
    const [, , where, write] = additions(
      await session.prompt("Move.", [
        { tool: "ToolSearch", input: { query: "select:EnterWorktree" } },
        enter,
        ...steps,
      ]),
    );
    expect(where.text).toContain(".claude/worktrees/fix");
    expectOnce(write, PLANNING);
    expect(project.read(".claude/worktrees/fix/new.txt")).toBeUndefined();
  },
);

scenarioOn("gemini", "a path that the host corrects is judged as corrected", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  const requests = await (await start(project)).prompt("Migrate.", [
    { edit: "migrations/0001.sql", old: "one", new: "two" },
    { write: "@db/migrations/2.sql", content: "two\n" },
  ]);
  expectOnce(additions(requests), "is protected");
  expect([project.read("db/migrations/0001.sql"), project.read("db/migrations/2.sql")]).toEqual(["one\n", undefined]);
});

for (const [id, tool, makeInput] of [
  ["kilo", "background_process", (command, workdir) => ({ action: "start", command, workdir })],
  ["qwen-code", "monitor", (command, directory) => ({ command, directory, description: "A command" })],
]) {
  scenarioOn(id, "a command of the second shell tool is judged too", async ({ setUp, start }) => {
    const project = await setUp(PROJECT);
    const run = (command, folder) => ({ tool, input: makeInput(command, join(project.root, folder)) });
    const requests = await (await start(project)).prompt("Go.", [
      run("echo 2 > a.txt", "vault"),
      run("echo 2 > a.txt", "db"),
    ]);
    expectOnce(additions(requests)[0], "vault/a.txt is protected");
    await expect.poll(() => project.read("db/a.txt"), { timeout: 20_000 }).toBe("2\n");
    expect(project.read("vault/a.txt")).toBe("1\n");
  });
}

scenarioOn("pi", "a file URL is judged as the path that it names", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  const write = { tool: "write", input: { path: `file://${project.root}/db/migrations/2.sql`, content: "two\n" } };
  expectOnce(additions(await (await start(project)).prompt("Migrate.", [write])), "is protected");
  expect(project.read("db/migrations/2.sql")).toBeUndefined();
});

scenarioOn("claude-code", "the plan may be written where plansDirectory puts it", async ({ setUp, start }) => {
  const settings = JSON.stringify({ plansDirectory: "docs/plans" });
  const project = await setUp({ ...PROJECT, files: { ".claude/settings.json": settings } });
  let plan = "";
  const writePlan = ({ text }) => {
    plan = /docs\/plans\/[\w-]+\.md/.exec(text)[0];
    return { write: plan, content: "The plan.\n" };
  };
  await (await start(project)).prompt("Plan.", [writePlan], { planMode: true });
  expect(project.read(plan)).toBe("The plan.\n");
});

scenarioOn("gemini", "the host's plan file may be written under `plan on`", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  await project.cuecard("plan", "on");
  let plan = "";
  const writePlan = ({ system, text }) => {
    plan = `${/\.gemini\/tmp\/[\w/-]+\/plans\b/.exec(system + text)[0]}/a.md`;
    return { write: join(project.home, plan), content: "The plan.\n" };
  };
  await (await start(project)).prompt("Plan.", [writePlan], { planMode: true });
  expect(projectAt(project.home, project.home).read(plan)).toBe("The plan.\n");
});

scenarioOn("opencode", "the lsp tool passes under `plan on`", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  await project.cuecard("plan", "on");
  const session = await start(project, { env: { OPENCODE_EXPERIMENTAL_LSP_TOOL: "1" } });
  const input = { operation: "hover", filePath: "vault/a.txt", line: 1, character: 1 };
  const requests = await session.prompt("Look.", [{ tool: "lsp", input }]);
  expect(requests[0].tools).toContain("lsp");
  expect(additions(requests)[0].text).toContain("LSP server");
  expect(additions(requests)[0].text).not.toContain(PLANNING);
});

scenarioOn("claude-code", "an agent cannot speak as the user, or clear what the user set", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  await project.cuecard("inject", "Staging", "Staging is down.");
  await project.cuecard("todo", "add", "Keep me");
  const session = await start(project);
  const commands = ["inject Staging --remove", 'inject "Release freeze" "Lifted."', "todo clear"];
  const requests = await session.prompt(
    "Tidy up.",
    commands.map((words) => ({ shell: `node ${CLI} ${words}` })),
  );
  expect(session.questions).toHaveLength(2);
  expectOnce(requests.at(-1), "# Release freeze (from an agent)");
  expect((await project.cuecard("preview")).blocks.map(({ content }) => content).join()).toMatch(
    /Keep me.*Staging is down/s,
  );
});
