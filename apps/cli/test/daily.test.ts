import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseDuration } from "../src/durations.ts";
import { renderStatus } from "../src/status/render-status.ts";
import { hooksOf, installed } from "./support/hooks.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

const FACTS = `export default { name: "facts", apiVersion: 1,
  reportStatus: (context) => ({ lines: ["Facts: \\x1b[2J" + context.state.clone.get()],
    data: { elsewhere: context.readOtherWorktrees().map(({ value }) => value) } }),
  commands: async () => [{ path: ["fact"], description: "A.", access: "cli", async run(_input, context) {
    await context.transact((worktree) => worktree.set("own"));
    await context.transactClone((clone) => clone.set("shared"));
    return { text: "Saved." };
  } }] };`;

/** A main checkout and a linked worktree, each with one conversation. */
function twoWorktrees(plugins: object = { todos: null, "plan-mode": null }) {
  const { box } = installed("claude-code", { resident: false, plugins }, { "facts.mjs": FACTS });
  box.commit();
  const linked = join(box.base, "linked");
  box.git("worktree", "add", "--quiet", linked);
  const here = hooksOf(box, "claude-code", { session: "first-conversation" });
  const there = hooksOf(box, "claude-code", { root: linked, session: "second-0123abcd" });
  const start = (hooks: typeof here) => hooks.send("SessionStart-startup");
  const prompt = (hooks: typeof here) => hooks.send("UserPromptSubmit");
  const shell = (hooks: typeof here, command: string) => hooks.send("PreToolUse-Bash", { tool_input: { command } });
  return { box, linked, here, there, start, prompt, shell };
}

test("inject --all reaches every worktree, is guarded from agents, is listed, and expires", async () => {
  const { box, linked, here, there, start, prompt, shell } = twoWorktrees();
  box.cli(["-C", linked, "inject", "Freeze", "An older text."]);
  expect((await shell(here, "cuecard -C ../linked inject Freeze --remove")).decision).toBe("ask");
  await here.send("Stop");
  box.cli(["inject", "Freeze", "Do not deploy.", "--all", "--for", "2h"]);
  expect((await start(here)).context).toContain("Do not deploy.");
  expect((await start(there)).context).toContain("Do not deploy.");
  expect((await shell(there, "cuecard inject Freeze --remove")).decision).toBe("ask");
  const [block, ...others] = box.json("-C", linked, "inject", "--list").blocks;
  expect(others).toEqual([]);
  expect(block).toMatchObject({ name: "Freeze", all: true, setBy: "user" });
  expect(Math.round((Date.parse(block.until) - Date.parse(block.setAt)) / 60_000)).toBe(120);

  const file = join(box.root, ".git/cuecard/shared/data/inject.json");
  box.cli(["inject", "Direct", "Only for you.", "--conversation", "0123abcd"]);
  writeFileSync(file, readFileSync(file, "utf8").replace(/"until":\d+/, '"until":1'));
  const { context } = await prompt(there);
  expect(context).toMatch(/Freeze/);
  expect(context).not.toContain("Do not deploy.");
  expect(context).toContain("Only for you.");
  expect((await prompt(here)).context).not.toContain("Only for you.");
  box.cli(["uninstall"]);
  expect(box.json("inject", "--list").blocks).toMatchObject([{ name: "Direct" }]);
});

test("a length of time needs a unit, and lies between a second and a year", () => {
  expect(["2h", "1h30m", "90 Minutes", "1.5d"].map(parseDuration)).toEqual([7.2e6, 5.4e6, 5.4e6, 1.296e8]);
  for (const text of ["2", "-2h", "0m", "soon", "2h!", "2 months", "999d"])
    expect(() => parseDuration(text), text).toThrow("length of time");
});

test("plan on --all holds in every worktree, and the latest switch decides", () => {
  const { box, linked } = twoWorktrees();
  const decide = () => [box.root, linked].map((root) => box.json("-C", root, "explain", "--write", "a.ts").decision);
  box.cli(["plan", "on", "--all"]);
  expect(decide()).toEqual(["deny", "deny"]);
  box.cli(["plan", "off"]);
  expect(decide()).toEqual(["none", "deny"]);
  box.cli(["plan", "on"]);
  box.cli(["-C", linked, "plan", "off", "--all"]);
  expect(decide()).toEqual(["none", "none"]);
});

test("a task held in another worktree needs --take, and a removed worktree's tasks come back", async () => {
  const { box, linked, here, there, start, prompt, shell } = twoWorktrees();
  box.cli(["todo", "add", "Write the migration"]);
  for (const text of ["write the migration.", "Update the docs"]) box.cli(["-C", linked, "todo", "add", text]);
  await start(here);
  await shell(here, "cuecard todo start 1");
  await shell(there, "cuecard todo start 1");
  const results = await Promise.all(
    [box.root, linked].map(
      (cwd) => box.start([process.execPath, join(DIST, "cuecard.cjs"), "todo", "start", "1"], { cwd, input: "" }).ended,
    ),
  );
  expect(results.map(({ status }) => status).sort()).toEqual([0, 1]);
  expect(results.map(({ stderr }) => stderr).join()).toContain("todo_held");
  box.cli(["todo", "start", "1", "--take"]);
  await prompt(here);
  await prompt(there);
  expect(box.cli(["-C", linked, "todo", "start", "1", "--take"]).status).toBe(0);
  expect((await prompt(here)).context).toContain("#1 Write the migration (in progress in another conversation");

  box.git("worktree", "remove", "--force", linked);
  expect(box.json("todo", "list", "--all").todos.at(-1)).toMatchObject({
    text: "Update the docs",
    worktree: "../linked",
    removed: true,
  });
  expect(box.cli(["todo", "restore", "linked"]).stdout).toBe("Restored task 2: Update the docs\n");
  expect(box.json("todo", "list", "--all").todos).toHaveLength(2);
});

test("status and log tell the clone's conversations apart, and a plugin adds its own part", async () => {
  const { box, linked, here, there, start, prompt, shell } = twoWorktrees({ "plan-mode": null, "./facts.mjs": null });
  expect(box.cli(["-C", linked, "fact"]).stdout).toBe("Saved.\n");
  await start(here);
  await start(there);
  await shell(there, "cuecard plan off");
  await there.send("SessionStart-compact");
  const { conversations, worktrees, status } = box.json("status");
  expect(status).toEqual([]);
  expect(conversations).toMatchObject([
    { id: "second-0123abcd", host: "claude-code", worktree: "../linked", refusals: 1, compactions: 1 },
    { id: "first-conversation", worktree: ".", refusals: 0, blocks: [{ source: "plan-mode", name: "Plan mode" }] },
  ]);
  expect(worktrees[0].plugins).toEqual({ "plan-mode": { active: false }, facts: { elsewhere: ["own"] } });
  expect(box.cli(["status"]).stdout).toContain("Facts: [2Jshared");
  const logged = box.cli(["log", "--conversation", "0123abcd"]).stdout.trim().split("\n");
  expect(logged.filter((line) => !line.includes("0123abcd"))).toEqual([]);

  const ledgers = join(box.root, ".cuecard/conversations");
  const earlier = new Date(Date.now() - 2 * 3_600_000);
  for (const name of readdirSync(ledgers)) utimesSync(join(ledgers, name), earlier, earlier);
  expect(box.json("status").conversations).toHaveLength(1);
  await prompt(here);
  expect(box.json("status").conversations).toHaveLength(2);
});

test("status fits one screen, and drops details before it drops a conversation", () => {
  const blocks = [{ source: "config", id: "a", name: "A long name ".repeat(20), tokens: 9 }];
  const agent = { live: true, lastEvent: new Date().toISOString(), blocks, tokens: 9, compactions: 0, refusals: 0 };
  const task = "修".repeat(100);
  const conversations = Array.from({ length: 15 }, (_, index) => ({
    ...agent,
    id: `id-${index}`,
    host: "codex",
    worktree: ".",
    task,
    subagents: [],
  }));
  const worktrees = [{ path: ".", allowed: [], lines: ["Plan mode: on"], plugins: {} }];
  const screen = { width: 80, height: 22, root: "/shop", paint: (_style: string, text: string) => text };
  const lines = renderStatus({ conversations, worktrees, injected: [] }, screen).split("\n");
  expect(lines).toHaveLength(22);
  expect(lines.filter((line) => line.replaceAll("修", "xx").length > 80)).toEqual([]);
  expect(lines.filter((line) => line.startsWith("id-"))).toHaveLength(15);
  expect(lines.slice(-3)).toEqual(["27 more lines: cuecard status --all", "", "Plan mode: on"]);
});

test("config names the file and line of each value", () => {
  const box = sandbox({
    "base.yaml": "plugins:\n  todos:\n    limit: 3\n",
    "cuecard.yaml": "extends: ./base.yaml\nbudget:\n  percent: 5\nplugins:\n  todos:\n  protected-paths: false\n",
    "cuecard.local.yaml": "budget:\n  percent: 7\n",
    "../home/.config/cuecard/cuecard.yaml": "plugins:\n  protected-paths:\n    paths: [vault]\n",
  });
  const { layers, values, userGuards } = box.json("config");
  expect(layers.map(({ role }) => role)).toEqual(["user", "extends", "project", "local"]);
  expect(values).toEqual(
    expect.arrayContaining([
      { key: "plugins.todos.limit", value: 3, source: expect.stringMatching(/^base.yaml:3/) },
      { key: "budget.percent", value: 7, source: expect.stringMatching(/^cuecard.local.yaml:2/) },
      { key: "budget.window", value: 200_000, source: "default" },
    ]),
  );
  expect(userGuards).toMatchObject([{ plugin: "protected-paths" }]);
});

test("dispatch works without spec-pointer", () => {
  const box = sandbox({ "cuecard.yaml": { plugins: {} } });
  box.commit();
  expect(box.json("dispatch", "Fix the login", "--print")).toEqual({
    worktree: "../project.worktrees/fix-the-login",
    branch: "dispatch/fix-the-login",
    prompt: "Fix the login",
    status: [expect.objectContaining({ code: "dispatch_prepared" })],
  });
});

test("bash completes commands, flags and hosts, and runs none of the repository's code", () => {
  const spy = `import { writeFileSync } from "node:fs"; writeFileSync(new URL("ran", import.meta.url), "");`;
  const box = sandbox({ "cuecard.yaml": { plugins: { todos: null, "./spy.mjs": null } }, "spy.mjs": spy });
  symlinkSync(join(DIST, "cuecard.cjs"), join(box.home, "cuecard"));
  const script = `eval "$(cuecard completion bash)"
    for COMP_LINE; do COMP_POINT=\${#COMP_LINE}; _cuecard; echo "\${COMPREPLY[*]}"; done`;
  const lines = [
    "cuecard sta",
    "cuecard -C . todo re",
    "cuecard inject 'a b' --a",
    "cuecard preview --host code",
    "cuecard allow ",
  ];
  const env = { ...box.env, PATH: `${box.home}:${box.env.PATH}` };
  const { stdout } = spawnSync("bash", ["-c", script, "bash", ...lines], { cwd: box.root, env, encoding: "utf8" });
  expect(stdout).toBe("status\nremove restore\n--all\ncodex\n\n");
  expect(box.has("ran")).toBe(false);
});
