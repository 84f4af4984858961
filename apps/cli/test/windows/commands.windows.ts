import assert from "node:assert/strict";
import { closeSync, existsSync, openSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { makeProject, NODE_PATH, PREFIX, waitUntil } from "./project.ts";

const TODOS = { plugins: { todos: null } };

test("tasks that parallel processes add are all kept, and reach the agent", async (t) => {
  const project = makeProject(t, TODOS);
  await project.init("claude-code");
  const texts = Array.from({ length: 8 }, (_, index) => `Task ${index} é`);
  await Promise.all(texts.map((text) => project.cli(["todo", "add", text])));
  const { todos } = await project.cli(["todo", "list"]);
  assert.deepEqual(todos.map(({ text }) => text).sort(), texts);
  const answer = await project.send("claude-code", "", { hook_event_name: "SessionStart", source: "startup" });
  assert.match(JSON.parse(answer).hookSpecificOutput.additionalContext, /Task \d é/);
});

test("a task is saved although another process holds the list open for a moment", async (t) => {
  const project = makeProject(t, TODOS, { "other.txt": "" });
  await project.cli(["todo", "add", "First"]);
  const data = join(project.root, ".cuecard/data");
  const held = openSync(join(data, "todos.json"), "r");
  assert.throws(() => renameSync(join(project.root, "other.txt"), join(data, "todos.json")), { code: "EPERM" });
  let hasEnded = false;
  const adding = project.cli(["todo", "add", "Second"]).finally(() => {
    hasEnded = true;
  });
  await waitUntil(() => hasEnded || readdirSync(data).some((name) => /^todos\.json\.\d.*\.tmp$/.test(name)));
  await sleep(300);
  closeSync(held);
  assert.deepEqual((await adding).status, []);
  assert.match(project.read(".cuecard/data/todos.json"), /Second/);
});

test("the map is built, shown to the agent, and brought up to date in the background", async (t) => {
  const config = { plugins: { "project-map": null } };
  const project = makeProject(t, config, { "src/pay/refund.ts": "export function refund() {}\r\n" });
  await project.cli(["init", "--host", "claude-code"]);
  assert.match(JSON.stringify(await project.cli(["map", "context", "refund"])), /src\/pay\/refund\.ts/);
  assert.match(JSON.stringify(await project.cli(["map", "show", "src\\pay"])), /refund/);
  const start = { hook_event_name: "SessionStart", source: "startup" };
  assert.match(await project.send("claude-code", "", start), /Project map/);

  project.write({ "src/pay/refund.ts": "export function chargeback() {}\r\n", "node.cmd": "@echo> planted.txt" });
  const edit = { tool_name: "Write", tool_input: { file_path: join(project.root, "src/pay/refund.ts") } };
  await project.send("claude-code", "", { hook_event_name: "PostToolUse", ...edit });
  await waitUntil(() => project.read(".cuecard/map/src/pay/.pi-map.md").includes("chargeback"));
  assert.equal(existsSync(join(project.root, "planted.txt")), false);
});

test("add installs a plugin with npm's batch file, and not with one in the project", async (t) => {
  const plugin =
    'export default { name: "hello", apiVersion: 1, blocks: () => [{ id: "a", name: "Hello", content: "Hi." }] };';
  const project = makeProject(t, TODOS, {
    "package.json": { name: "app" },
    "npm.cmd": "@echo> planted.txt",
    "plugin/package.json": { name: "cuecard-plugin-hello", version: "1.0.0", type: "module", main: "index.js" },
    "plugin/index.js": plugin,
  });
  const env = { Path: `${PREFIX};${NODE_PATH}`, npm_config_offline: "true" };
  const packed = await project.run(
    [process.execPath, join(PREFIX, "node_modules/npm/bin/npm-cli.js"), "pack", "./plugin"],
    { env },
  );
  assert.deepEqual((await project.cli(["add", `./${packed.stdout.trim()}`], { env })).status, []);
  assert.ok((await project.cli(["preview"])).blocks.some(({ source }) => source === "hello"));
  assert.equal(existsSync(join(project.root, "planted.txt")), false);
});
