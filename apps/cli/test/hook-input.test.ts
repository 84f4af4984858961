import { rmSync, symlinkSync, writeFileSync } from "node:fs";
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

test("a Node that refuses the launcher's flags is run without them", async () => {
  const { box, send } = installed("claude-code", { blocks: [FREEZE] });
  const node = join(box.home, "strict-node");
  writeFileSync(node, `#!/bin/sh\ncase $1 in --*) exit 9;; esac\nexec "${process.execPath}" "$@"\n`, { mode: 0o755 });
  box.write({ ".git/cuecard/hook": box.read(".git/cuecard/hook").replace(/^(cuecard_node=).*/m, `$1'${node}'`) });
  expect((await send("SessionStart-startup")).context).toContain(FREEZE.content);
});

test("the V8 flag that slows imports is dropped once a hook has imported a plugin", async () => {
  const source = `export default { name: "flags", apiVersion: 1,
    blocks: () => [{ id: "a", name: "Flags", content: process.execArgv.join(" ") }] };`;
  const { send } = installed("claude-code", { plugins: { "./flags.mjs": null } }, { "flags.mjs": source });
  expect((await send("SessionStart-startup")).context).toContain("--no-rehash-snapshot");
  expect((await send("UserPromptSubmit")).context).toMatch(/--no-warnings\n/);
});

test("STD-1: a pipe that stays open is answered, or given up on", async () => {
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

test("LAT-1: an event with nothing to say starts no program and opens no socket, and loads neither zod nor yaml", async () => {
  const { box, send } = installed("claude-code", {
    plugins: { ...VAULT, todos: null, rules: null, "spec-pointer": null, "project-map": null, openspec: null },
  });
  box.write({
    "spy.cjs": `const fs = require("fs"), files = [];
      for (const name of ["readFileSync", "openSync"]) {
        const real = fs[name];
        fs[name] = (path, ...rest) => (files.push(String(path)), real(path, ...rest));
      }
      const { reallyExit } = process, modules = process.moduleLoadList;
      process.reallyExit = (code) => (fs.writeFileSync(__filename + ".json", JSON.stringify({ files, modules })), reallyExit(code));`,
  });
  await send("SessionStart-startup");
  await send("PreToolUse-Read");
  expect((await send("PreToolUse-Read", {}, { NODE_OPTIONS: `--require ${join(box.root, "spy.cjs")}` })).stdout).toBe(
    "",
  );
  const { files, modules } = JSON.parse(box.read("spy.cjs.json"));
  expect(files.join()).toMatch(/hooks\.cjs.*setup\.json/);
  expect(files.filter((file) => /(zod|yaml|shell)\.cjs/.test(file))).toEqual([]);
  expect(modules.filter((name) => /^NativeModule (child_process|net|http|https|dns|tls|crypto)$/.test(name))).toEqual(
    [],
  );
});

test("a damaged code cache costs nothing", async () => {
  const { box, send } = installed("claude-code", { plugins: VAULT });
  await send("SessionStart-startup");
  const caches = Object.entries(box.snapshot()).filter(([name]) => name.endsWith(".cache"));
  expect(caches).not.toEqual([]);
  for (const [name, bytes] of caches) writeFileSync(join(box.root, name), bytes.slice(0, bytes.length / 2), "latin1");
  expect((await send("SessionStart-compact")).context).toContain("vault/**");
});

describe("ISO-1: a faulty plugin harms no other", () => {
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
