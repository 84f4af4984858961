import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FREEZE, type HookHost, installed, VAULT } from "./support/hooks.ts";
import { DIST } from "./support/sandbox.ts";

const QUIET = { status: 0, stdout: "", stderr: "" };

describe.each<HookHost>(["claude-code", "codex", "gemini"])("%s", (host) => {
  test("bad input ends quietly, with a line in the log that does not quote it", async () => {
    const { box, entry } = installed(host, { blocks: [FREEZE] });
    const inputs = [
      "",
      "token=hunter2",
      '{"secret":"hunter2',
      "[1]",
      "null",
      '{"hook_event_name":"toString","session_id":"a"}',
    ];
    for (const input of inputs) expect(await box.start(["sh", "-c", entry], { input }).ended).toEqual(QUIET);
    expect(box.json("log").entries.map(({ code }) => code)).toEqual(inputs.map(() => "hook_input_invalid"));
    expect(box.read(".cuecard/log.jsonl")).not.toContain("hunter2");
  });

  test("run from another project's directory, it serves the one that the event names", async () => {
    const { box, payload } = installed(host, { blocks: [FREEZE] }, { "../other/cuecard.yaml": "" });
    const input = JSON.stringify(payload(host === "gemini" ? "BeforeAgent" : "UserPromptSubmit"));
    const argv = [process.execPath, join(DIST, "cuecard-hook.cjs"), host];
    expect((await box.start(argv, { input, cwd: join(box.base, "other") }).ended).stdout).toContain(FREEZE.content);
  });

  test("without the launcher it runs cuecard-hook from PATH, and without that it does nothing", async () => {
    const { box, send } = installed(host, { blocks: [FREEZE] });
    const event = host === "gemini" ? "BeforeAgent" : "UserPromptSubmit";
    rmSync(join(box.root, ".git/cuecard"), { recursive: true });
    expect((await send(event)).stdout).toBe("");
    expect(box.json("doctor").status.map(({ code }) => code)).toContain("host_entry_broken");
    symlinkSync(join(DIST, "cuecard-hook.cjs"), join(box.home, "cuecard-hook"));
    expect((await send(event, {}, { PATH: `${box.home}:${box.env.PATH}` })).context).toContain(FREEZE.content);
  });
});

test("a pipe that stays open is answered, or given up on", async () => {
  const { box, entry, payload } = installed("claude-code", { blocks: [FREEZE] });
  const whole = box.start(["sh", "-c", entry]);
  const text = JSON.stringify(payload("SessionStart-startup"));
  whole.child.stdin.write(text.slice(0, 20));
  setTimeout(() => whole.child.stdin.write(text.slice(20)), 100);
  expect((await whole.ended).stdout).toContain(FREEZE.content);
  expect(await box.start(["sh", "-c", entry]).ended).toEqual(QUIET);
  expect(box.json("log").entries.at(-1).why).toContain("neither completed nor closed");
});

test("input of 30 MB is judged, and over 64 MB is refused", async () => {
  const { box, send } = installed("claude-code", { plugins: VAULT });
  const write = (megabytes: number) =>
    send("PreToolUse-Write", {
      tool_input: { content: "}".repeat(megabytes * 2 ** 20), file_path: join(box.root, "vault/a") },
    });
  expect((await write(30)).decision).toBe("ask");
  expect(await write(65)).toMatchObject({ decision: "deny", reason: expect.stringContaining("64 MB") });
});

test.each([
  ["enabled: false", "enabled: false\nplugins:\n  ./loud.mjs:\nblocks: [{ name: a, content: b }]\n"],
  ["no config", null],
])("with %s a hook prints, loads and writes nothing", async (_, config) => {
  const loud = 'import { writeFileSync } from "node:fs"; writeFileSync("loaded", "");';
  const { box, send, entry } = installed("claude-code", {}, { "loud.mjs": loud });
  box.write({ "cuecard.yaml": config, ".cuecard": null });
  const before = box.snapshot();
  for (const event of ["SessionStart-startup", "PreToolUse-Write", "Stop"]) expect((await send(event)).stdout).toBe("");
  expect(await box.start(["sh", "-c", entry], { input: "rubbish" }).ended).toEqual(QUIET);
  expect(box.snapshot()).toEqual(before);
});

test("a one-shot event with nothing to say starts no program, and reads no YAML", async () => {
  const { box, send } = installed("claude-code", {
    resident: false,
    plugins: { ...VAULT, todos: null, rules: null, "spec-pointer": null, openspec: null },
  });
  box.write({
    "spy.cjs": `const fs = require("fs"), files = [];
      for (const name of ["readFileSync", "openSync"]) {
        const real = fs[name];
        fs[name] = (path, ...rest) => (files.push(String(path)), real(path, ...rest));
      }
      require("module").syncBuiltinESMExports();
      const modules = process.moduleLoadList;
      process.on("exit", () => fs.writeFileSync(__filename + ".json", JSON.stringify({ files, modules })));`,
  });
  await send("SessionStart-startup");
  await send("PreToolUse-Read");
  const spied = await send("PreToolUse-Read", {}, { NODE_OPTIONS: `--require ${join(box.root, "spy.cjs")}` });
  expect(spied.stdout).toBe("");
  const { files, modules } = JSON.parse(box.read("spy.cjs.json"));
  expect(files.join()).toContain("cache/config.json");
  expect(files.join()).not.toContain("cuecard.yaml");
  expect(modules.filter((name) => /^NativeModule (child_process|http|https|dns|tls)$/.test(name))).toEqual([]);
});

test("a hook answers where Node throws at every deprecated call", async () => {
  const { box, send } = installed("claude-code", { plugins: { ...VAULT, "spec-pointer": null } });
  const env = { NODE_OPTIONS: "--pending-deprecation --throw-deprecation" };
  expect((await send("SessionStart-startup", {}, env)).context).toContain("vault/**");
  const write = await send("PreToolUse-Bash", { tool_input: { command: `echo > ${box.root}/vault/a` } }, env);
  expect(write).toMatchObject({ decision: "ask", reason: expect.stringContaining("vault/a") });
});

test.each([
  ["brackets", "[".repeat(50_000)],
  ["list items", `\n  ${"- ".repeat(50_000)}a`],
])("a config of 50,000 nested %s is refused by name", (_, value) => {
  const { box } = installed("claude-code", {});
  box.write({ "cuecard.yaml": `blocks: ${value}` });
  expect(box.json("doctor").status).toContainEqual(
    expect.objectContaining({ code: "config_syntax", message: expect.stringContaining("100 levels") }),
  );
});

describe("a faulty plugin harms no other", () => {
  const plugin = (body: string) => `export default { name: "faulty", apiVersion: 1, ${body} };`;
  test.each([
    ["throws on load", 'throw new Error("boom");'],
    ["never finishes loading", "await new Promise(() => {});"],
    ["throws", plugin('blocks() { throw new Error("boom"); }')],
    ["returns rubbish", plugin("blocks: () => [{ id: 1 }]")],
    ["never settles", plugin("blocks: () => new Promise(() => setInterval(() => {}, 10))")],
    ["loops", plugin("blocks() { for (;;); }")],
    [
      "prints and exits",
      `console.log("a"); ${plugin('blocks() { process.stdout.write("b"); console.error("c"); process.exit(2); }')}`,
    ],
    ["writes to the descriptor", `import { writeSync } from "node:fs"; ${plugin('blocks: () => writeSync(1, "x")')}`],
    [
      "throws later",
      plugin(
        'blocks: () => new Promise((_, fail) => { setTimeout(() => { setTimeout(fail, 5); throw new Error("late"); }); })',
      ),
    ],
  ])("one that %s", async (_, source) => {
    const good =
      'export default { name: "good", apiVersion: 1, blocks: () => [{ id: "a", name: "Good", content: "Fine." }] };';
    const config = { plugins: { ...VAULT, "./faulty.mjs": null, "./good.mjs": null }, blocks: [FREEZE] };
    const { box, send } = installed("claude-code", {}, { "faulty.mjs": source, "good.mjs": good });
    box.write({ "cuecard.yaml": config });
    const { context, message } = await send("SessionStart-startup");
    expect(context).toMatch(/# Protected paths.*# Good.*# Freeze/s);
    expect(message).toContain("faulty");
    const write = await send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } });
    expect(write).toMatchObject({ decision: "ask", context: "", message: "" });
  });
});
