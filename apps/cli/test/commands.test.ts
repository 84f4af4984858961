import { expect, test, vi } from "vitest";
import { FREEZE, installed, VAULT } from "./support/hooks.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

const CONFIG = { plugins: { ...VAULT, todos: null }, blocks: [FREEZE] };

test("preview and explain give their documents and change no state", () => {
  const box = sandbox({ "cuecard.yaml": CONFIG, "vault/a": "" });
  const before = box.snapshot();
  const { stdout } = box.cli(["preview", "--json"]);
  expect(stdout).toBe(`${JSON.stringify(JSON.parse(stdout), null, 2)}\n`);
  expect(JSON.parse(stdout).blocks.map(({ source }) => source)).toEqual(["todos", "protected-paths", "config"]);
  expect(JSON.parse(stdout).blocks.at(-1)).toEqual({
    id: "freeze",
    ...FREEZE,
    source: "config",
    tokens: expect.any(Number),
  });
  expect(box.json("-C", "vault", "explain", "--write", "a")).toEqual({
    decision: "ask",
    reasons: [expect.stringContaining("vault/a")],
    blocks: [],
    status: [],
  });
  expect(box.json("explain", "--shell", "cat vault/a").decision).toBe("none");
  expect(box.snapshot()).toEqual(before);
});

test.each([
  [["preview", "--host", "codx"], "usage", { blocks: [] }, "Did you mean codex?"],
  [["preview", "--nope"], "usage", { blocks: [] }, "Usage: cuecard preview"],
  [["init", "--dryrun"], "usage", { hosts: [], files: [] }, "Did you mean --dry-run?"],
  [["todo", "add", "two", "words"], "usage", { todos: [] }, "Quote"],
  [["inject", "a", "b", "--onse"], "usage", {}, "Did you mean --once?"],
  [["explain"], "usage", { decision: "none", reasons: [], blocks: [] }, "--write"],
  [["todo", "add"], "usage", { todos: [] }, "todo add"],
  [["todo", "lst"], "usage", {}, "Did you mean cuecard todo list?"],
  [["previw"], "usage", {}, "Did you mean cuecard preview?"],
  [["log", "-C", "nowhere"], "usage", { entries: [] }, "-C"],
  [["allow", "vault", ""], "usage", { allowed: [] }, "value"],
  [["inject", "a", "b", "--conversation", ""], "usage", {}, "value"],
  [["uninstall", "-C", ""], "usage", { files: [] }, "-C"],
  [["todo", "add", "-5"], "usage", { todos: [] }, "after --"],
  [["add", "protected-paths", "--option", "paths=[*.pem]"], "usage", { files: [] }, "Quote"],
  [["add", "protected-paths", "--option", "paths=[.env, !.env.example]"], "usage", { files: [] }, "Quote"],
  [["inject", "Empty", " "], "block_invalid", {}, "text"],
  [["inject", "Nothing", "--remove"], "block_not_found", {}, "none"],
  [["spec", "of", "a.ts"], "plugin_off", { files: [] }, "cuecard add spec-pointer"],
  [["preview", "-C", ".."], "config_missing", { blocks: [] }, "cuecard init"],
])("%j fails with its empty shape and one diagnostic", (args, code, empty, fix) => {
  const box = sandbox({ "cuecard.yaml": CONFIG });
  const { status, stdout } = box.cli([...args, "--json"]);
  expect(JSON.parse(stdout)).toEqual({
    ...empty,
    status: [expect.objectContaining({ code, fix: expect.stringContaining(fix) })],
  });
  expect(status).toBe(1);
  expect(box.cli(args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(code) });
});

test("a spliced block reaches a running conversation, is replaced, and is withdrawn", async () => {
  const { box, send } = installed("claude-code", {});
  await send("SessionStart-startup");
  box.cli(["inject", "Staging"], { input: Buffer.from("\ufeffDown.\r\n$(reboot)\r\n", "utf16le") });
  expect((await send("PostToolUse-Read")).context).toMatch(
    /^\n\n# Staging\nDown\.\n\$\(reboot\)\n\[cuecard:inject\/staging@\w{8}\]$/,
  );
  box.cli(["inject", "staging", "- Up again"]);
  box.cli(["inject", "Aside", "For another.", "--conversation", "other"]);
  expect((await send("PostToolUse-Read")).context).toMatch(
    /^\n\n# staging\n\(Replaces the earlier version\.\)\n- Up again\n\S+$/,
  );
  box.cli(["inject", "Staging", "--remove"]);
  expect((await send("PostToolUse-Read")).context).toBe(
    '\n\n"staging" no longer applies.\n[cuecard:inject/staging@gone]',
  );
  expect(box.json("log").entries.map(({ what }) => what)).toEqual(["sent", "sent", "withdrawn"]);
});

test("the log says what was refused and why, and holds no secret of a call", async () => {
  const { box, send } = installed("claude-code", { plugins: { ...VAULT, "plan-mode": null } });
  const follow = box.start([process.execPath, `${DIST}/cuecard.cjs`, "log", "--follow"]);
  await send("PreToolUse-Write", { tool_input: { file_path: `${box.root}/vault/a`, content: "sk-contents" } });
  await vi.waitFor(() => expect(follow.streams.stdout).toMatch(/refused +protected-paths: ask: vault\/a/), 90_000);
  follow.child.kill();
  box.cli(["plan", "on"]);
  await send("UserPromptSubmit", { prompt: "use sk-prompted" });
  for (const command of [
    "echo sk-echoed-1 > vault/b",
    "TOKEN=sk-variable deploy --key=sk-flag-1 sk-argument",
    "sk-program-1 vault/a",
  ]) {
    expect((await send("PreToolUse-Bash", { tool_input: { command } })).decision).toBeDefined();
  }
  expect(box.read(".cuecard/log.jsonl")).not.toContain("sk-");
});

test("doctor tells a probe from the host really firing, and exits 0 with findings", async () => {
  const { box, send } = installed("claude-code", CONFIG);
  const health = () => box.json("doctor").hosts[0];
  health();
  expect(health()).toEqual({ id: "claude-code", installed: true, runs: true, gaps: [] });
  await send("Stop");
  expect(Date.parse(health().lastSeen)).toBeGreaterThan(Date.now() - 600_000);
  box.write({ "cuecard.yaml": "plugins:\n  todos: { limt: 3 }\n" });
  expect(box.cli(["doctor"])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/cuecard\.yaml:2:12.*Did you mean limit\?/s),
  });
});

test("every command's help has an example", () => {
  const box = sandbox({ "openspec/config.yaml": "" });
  box.cli(["init", "--host", "pi"]);
  const paths = box
    .json("--help")
    .commands.map(({ path }) => path)
    .filter(([word]) => word !== "openspec");
  expect(paths.length).toBeGreaterThan(20);
  expect(paths.filter((path) => !/Examples.*cuecard /s.test(box.cli([...path, "--help"]).stdout))).toEqual([]);
});

test("output is coloured only where that is wanted", () => {
  const box = sandbox({ "cuecard.yaml": CONFIG });
  const isColoured = (env: object) => box.cli(["preview"], { env }).stdout.includes("\x1b[");
  expect([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(isColoured)).toEqual([false, true, false]);
});

test("what a plugin prints stays out of a JSON document", () => {
  const box = sandbox({
    "cuecard.yaml": "plugins:\n  ./a.mjs:\n",
    "a.mjs": 'console.log("hi"); export default { name: "a", apiVersion: 1 };',
  });
  expect(box.json("preview")).toEqual({ blocks: [], status: [] });
});

test("with cuecard switched off, the commands whose answer that changes say so", () => {
  const box = sandbox({ "cuecard.yaml": CONFIG, "cuecard.local.yaml": "enabled: false\n" });
  for (const args of [
    ["init", "--host", "opencode"],
    ["preview"],
    ["explain", "--write", "vault/a"],
    ["inject", "a", "b"],
  ]) {
    expect(box.json(...args).status).toMatchObject([{ code: "config_disabled" }]);
  }
});

test("explain says where an ask becomes a refusal", () => {
  const box = sandbox({ "cuecard.yaml": CONFIG });
  const explained = (host: string) => box.cli(["explain", "--write", "vault/a", "--host", host]).stdout;
  expect(explained("codex")).toContain("Codex cannot ask");
  expect(explained("pi")).not.toContain("cannot ask");
});

const withCommand = (path: string[], result: string) =>
  sandbox({
    "cuecard.yaml": "plugins:\n  todos:\n  ./a.mjs:\n",
    "a.mjs": `export default { name: "a", apiVersion: 1, commands: () => [
      { path: ${JSON.stringify(path)}, description: "Mine.", access: "cli", run: () => (${result}) }] };`,
  });

test.each([
  "{ text: 42 }",
  "{ data: { count: 1n } }",
  '{ status: ["bad"] }',
  '{ exitCode: "no" }',
  "new Promise(() => {})",
])("a plugin's command that returns %s fails with a diagnostic", (result) => {
  const { status, stdout } = withCommand(["mine"], result).cli(["mine", "--json"]);
  expect([status, JSON.parse(stdout).status]).toMatchObject([1, [{ code: "plugin_failed" }]]);
});

test("a plugin's command that returns only data prints it", () => {
  expect(JSON.parse(withCommand(["mine"], "{ data: { count: 1 } }").cli(["mine"]).stdout)).toEqual({ count: 1 });
});

test.each([
  [["log"], 1],
  [["todo", "add"], 1],
  [["todo", "export"], 0],
])("add and doctor warn of a plugin's command %j if its name is taken", (path, warnings) => {
  const box = withCommand(path, "{}");
  for (const { status } of [box.json("add", "./a.mjs"), box.json("doctor")]) {
    expect(status.filter(({ code }) => code === "plugin_name_clash")).toHaveLength(warnings);
  }
});
