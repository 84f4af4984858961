import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hooksOf, installed, VAULT } from "./support/hooks.ts";
import { expectPluginProcesses, GOOD, LOOPING, listPluginProcesses, pluginSource } from "./support/plugin-processes.ts";
import { expectResidents, residentsOf, signalResidents } from "./support/residents.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

const PLUGINS = { ...VAULT, "./faulty.mjs": null, "./good.mjs": null };

const BLOCK_IN_A_CHILD = `process.getBuiltinModule("node:child_process").execFileSync(
  process.execPath, ["-e", "setTimeout(() => {}, 60000)", "started-by-plugin", process.cwd()])`;

function project(source: string, { resident = false, plugins = PLUGINS as object, files = {} } = {}) {
  const hooks = installed("claude-code", {}, { "faulty.mjs": source, "good.mjs": GOOD, ...files });
  hooks.box.write({ "cuecard.yaml": { resident, plugins } });
  const write = (path: string, changes: object = {}, env: object = {}) =>
    hooks.send("PreToolUse-Write", { tool_input: { file_path: join(hooks.box.root, path) }, ...changes }, env);
  return { ...hooks, write };
}

/** A project whose resident is up, and has loaded the plugins. */
async function warmProject(source: string, options = {}) {
  const hooks = project(source, { resident: true, ...options });
  await hooks.send("SessionStart-startup");
  await hooks.send("UserPromptSubmit");
  await expectResidents(hooks.box, 1);
  return hooks;
}

const faultyGuard = (code: string) => pluginSource("faulty", `async guard() { await 0; ${code} }`);

describe("with no resident, a write becomes a question, the plugin is named and nothing is left running", () => {
  test.each([
    ["loops after an await", LOOPING, "did not finish"],
    ["blocks in a child process", faultyGuard(BLOCK_IN_A_CHILD), "did not finish"],
    ["exhausts memory", faultyGuard("for (const all = []; ; ) all.push(Buffer.alloc(2 ** 26, 1));"), /memory|finish/],
    ["exits", faultyGuard("process.exit(3)"), "exited with code 3"],
    ["kills its process", faultyGuard('process.kill(process.pid, "SIGKILL")'), "SIGKILL"],
    [
      "loops in its options schema",
      pluginSource("faulty", 'guard() {}, options: { "~standard": { async validate() { await 0; for (;;); } } }'),
      "did not finish",
    ],
  ])("when a guard %s", async (_, source, cause) => {
    const { box, write } = project(source);
    const { decision, reason, message } = await write("a");
    expect({ decision, reason }).toEqual({ decision: "ask", reason: expect.stringContaining("plugin faulty failed") });
    expect(message).toContain("faulty");
    expect(message).toMatch(cause);
    await expectPluginProcesses(box, 0);
  });
});

test("a protected write is stopped beside a plugin whose blocks loop after an await, and that plugin is named", async () => {
  const { box, write } = project(pluginSource("faulty", "async blocks() { await 0; for (;;); }"));
  expect(await write("vault/a")).toMatchObject({
    decision: "ask",
    reason: expect.stringContaining("vault/a is protected"),
    message: expect.stringMatching(/faulty.*did not finish/),
  });
  await expectPluginProcesses(box, 0);
});

test("the other plugins answer beside one that loops at import", async () => {
  const { box, write } = project("await 0; for (;;);");
  expect(await write("secret")).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("Not the secret."),
    message: expect.stringMatching(/faulty.*did not finish/),
  });
  expect((await write("vault/a")).decision).toBe("ask");
  await expectPluginProcesses(box, 0);
});

test("a stray rejection is named, and the hook's own result counts", async () => {
  const { write } = project(
    faultyGuard('Promise.reject(new Error("stray")); return { decision: "deny", reason: "No." };'),
  );
  expect(await write("a")).toMatchObject({ decision: "deny", message: expect.stringMatching(/faulty failed.*stray/) });
});

test("a looping plugin and what it started end when the hook is killed", async () => {
  const { box, payload } = project(faultyGuard(`${BLOCK_IN_A_CHILD}; for (;;);`), {
    plugins: { "./faulty.mjs": null },
  });
  const input = JSON.stringify(payload("PreToolUse-Write"));
  const { child, ended } = box.start([process.execPath, join(DIST, "cuecard-hook.cjs"), "claude-code"], { input });
  await expectPluginProcesses(box, 2);
  child.kill("SIGKILL");
  await ended;
  expect(child.signalCode).toBe("SIGKILL");
  await expectPluginProcesses(box, 0);
});

describe("the resident", () => {
  test("outlives a loop, keeps the other plugin's process, and takes all with it when it is killed", async () => {
    const { box, write } = await warmProject(LOOPING);
    const [resident, before] = [residentsOf(box), listPluginProcesses(box)];
    expect(await write("secret")).toMatchObject({ decision: "deny", message: expect.stringContaining("faulty") });
    expect(residentsOf(box)).toEqual(resident);
    await expectPluginProcesses(box, 1);
    expect(before).toContain(listPluginProcesses(box)[0]);
    expect(signalResidents(box, "SIGKILL")).toBe(1);
    await expectPluginProcesses(box, 0);
  });

  test("cuts off a loop in a timer, names it at the next event, and runs the guard again", async () => {
    const body = `guard({ writes }) {
      if (writes.includes("later")) setTimeout(() => { for (;;); }, 300);
      else return { decision: "deny", reason: "Still here." };
    }`;
    const { box, write } = await warmProject(pluginSource("faulty", body));
    await write("later");
    await expectPluginProcesses(box, 1);
    expect(await write("a")).toMatchObject({
      decision: "deny",
      message: expect.stringContaining("faulty failed outside its hooks"),
    });
  });

  test("answers before the launcher gives up, when three hooks are each only just in time", async () => {
    const wait = "event.action && new Promise((done) => setTimeout(done, 1800))";
    const body = `observe: ({ event }) => ${wait}, guard: (_, { event }) => ${wait},
      async blocks({ event }) { await (${wait}); return []; }`;
    const { box, write } = await warmProject(pluginSource("faulty", body));
    const resident = residentsOf(box);
    expect(await write("secret")).toMatchObject({ decision: "deny", message: expect.stringContaining("faulty") });
    expect(residentsOf(box)).toEqual(resident);
  });

  test("does not let one event's loop fail the same guard in another event", async () => {
    const body = `guard({ writes }) {
      if (!writes.includes("loop")) return { decision: "deny", reason: "Judged." };
      process.getBuiltinModule("node:fs").writeFileSync("looping", "");
      for (;;);
    }`;
    const { box, write } = await warmProject(pluginSource("faulty", body));
    const looping = write("loop");
    await expect.poll(() => box.has("looping"), { timeout: 90_000 }).toBe(true);
    expect((await write("a", { session_id: "two" })).decision).toBe("deny");
    expect((await looping).decision).toBe("ask");
  });

  test("sees an edit to an imported file at the next event, and keeps one process for the plugin", async () => {
    const source = pluginSource("faulty", "...hooks", 'import hooks from "./lib/hooks.mjs";');
    const files = { "lib/hooks.mjs": 'export { default } from "./inner.cjs";', "lib/inner.cjs": "exports.a = 1;" };
    const { box, write } = await warmProject(source, { files, plugins: { "./faulty.mjs": null } });
    expect((await write("a")).decision).toBeUndefined();
    box.write({
      "lib/inner.cjs": 'exports.guard = () => ({ decision: "deny", reason: require("./reason") });',
      "lib/reason.json": '"First."',
    });
    expect((await write("a")).reason).toContain("First.");
    box.write({ "lib/reason.json": '"Second."' });
    expect((await write("a")).reason).toContain("Second.");
    await expectPluginProcesses(box, 1);
  });
});

test("with no resident, a guard that an imported file gains runs in explain and from the next start", async () => {
  const source = pluginSource("faulty", "...hooks", 'import * as hooks from "./hooks.mjs";');
  const { box, send, write } = project(source, { files: { "hooks.mjs": "export {};" } });
  await send("SessionStart-startup");
  expect((await write("a")).decision).toBeUndefined();
  box.write({ "hooks.mjs": 'export const guard = () => ({ decision: "deny", reason: "New." });' });
  expect(box.json("explain", "--write", "a").decision).toBe("deny");
  await send("SessionStart-startup", { session_id: "two" });
  expect((await write("a", { session_id: "two" })).reason).toContain("New.");
});

test("a plugin made from a file that it does not import is described again at a start and in explain", async () => {
  const top = 'const isOn = process.getBuiltinModule("node:fs").existsSync(new URL("on", import.meta.url));';
  const source = pluginSource("faulty", '...(isOn && { guard: () => ({ decision: "deny", reason: "On." }) })', top);
  const { box, send, write } = await warmProject(source);
  box.write({ on: "" });
  expect(box.json("explain", "--shell", "touch a").decision).toBe("deny");
  await send("SessionStart-startup", { session_id: "two" });
  expect((await write("a")).decision).toBe("deny");
});

test("a write to a file that a plugin imports, or to a block's file, asks", async () => {
  const top = `import "./lib/static.mjs";
    await import("./lib/" + "computed.mjs");
    const later = () => import("./lib/läzy file.mjs");`;
  const owned = ["lib/static.mjs", "lib/computed.mjs", "lib/läzy file.mjs", "docs/block.md"];
  const files = Object.fromEntries([...owned, "lib/other.mjs"].map((path) => [path, "// Text."]));
  const { box, write } = project(pluginSource("faulty", "", top), { files });
  box.write({ "cuecard.yaml": { resident: false, plugins: PLUGINS, blocks: [{ name: "B", file: "docs/block.md" }] } });
  for (const path of owned) expect((await write(path)).decision, path).toBe("ask");
  expect((await write("lib/other.mjs")).decision).toBeUndefined();
});

test.each([false, true])("an isolated plugin has the whole context (resident: %s)", async (resident) => {
  const body = `options: { "~standard": { validate: ({ pattern }) => ({ value: { pattern: new RegExp(pattern) } }) } },
    observe({ state, event, report }) {
      seen = event.kind;
      for (const slot of [state.context, state.conversation, state.worktree, state.records.open("Key")]) {
        slot.set((slot.get() ?? 0) + 1);
      }
      report({ severity: "warning", code: "mine", message: "Seen " + event.kind + "." });
    },
    blocks({ state, options, holds, cli, hasTools, ownPaths, env, root }) {
      let badKey;
      try { state.records.open(""); } catch (error) { badKey = error.message; }
      const facts = {
        seen, badKey,
        counts: [state.context, state.conversation, state.worktree, state.records.open("Key")].map((slot) => slot.get()),
        records: state.records.list().map(({ key }) => key),
        matches: options.pattern.test("abc"),
        holds: holds("facts"), cli: typeof cli(), hasTools: hasTools(),
        isOwn: ownPaths().includes(root + "/faulty.mjs"),
        env: [env.COLOUR, process.env.COLOUR, process.env.SET_AT_IMPORT],
      };
      return [new (class { id = "facts"; name = "Facts"; self = this; get content() { return JSON.stringify(facts); } })()];
    }`;
  const source = pluginSource("faulty", body, 'let seen; process.env.SET_AT_IMPORT = "kept";');
  const { send } = project(source, { resident, plugins: { "./faulty.mjs": { pattern: "^a" } } });
  await send("SessionStart-startup");
  expect((await send("UserPromptSubmit", {}, { COLOUR: "red" })).message).toContain("Seen prompt.");
  const { context } = await send("PostToolUse-Read", {}, { COLOUR: "grün" });
  expect(JSON.parse(/^\{.*\}$/m.exec(context)?.[0] ?? "null")).toEqual({
    seen: "after-tool",
    badKey: "a record's key is empty or too long",
    counts: [3, 3, 3, 3],
    records: ["Key"],
    matches: true,
    holds: true,
    cli: "string",
    hasTools: false,
    isOwn: true,
    env: ["grün", "grün", "kept"],
  });
});

test("a DiagnosticError from a plugin's process keeps its code and fix", () => {
  const diagnostic = { severity: "error", code: "no_token", message: "There is no token", fix: "Set TOKEN." };
  const source = `throw Object.assign(new Error(), { name: "DiagnosticError", diagnostic: ${JSON.stringify(diagnostic)} });`;
  const box = sandbox({ "cuecard.yaml": { plugins: { "./faulty.mjs": null } }, "faulty.mjs": source });
  expect(box.json("preview").status).toMatchObject([{ code: "no_token", fix: "Set TOKEN." }]);
});

test.each([["init", "--host", "pi"], ["preview"], ["explain", "--shell", "touch secret"], ["doctor"], ["plugins"]])(
  "%s names a plugin that prints and blocks at import, and leaves nothing running",
  async (...args) => {
    const source = `process.getBuiltinModule("node:fs").writeSync(1, "noise"); ${BLOCK_IN_A_CHILD}`;
    const box = sandbox({ "cuecard.yaml": { plugins: PLUGINS }, "faulty.mjs": source, "good.mjs": GOOD });
    expect(box.json(...args).status).toContainEqual(
      expect.objectContaining({ code: "plugin_load_failed", target: "plugins../faulty.mjs" }),
    );
    await expectPluginProcesses(box, 0);
  },
);

test.each(["cjs", "mjs"])("a built .%s file cuts off a plugin that is bundled in it", async (ending) => {
  const box = sandbox({ "cuecard.yaml": { plugins: PLUGINS }, "faulty.mjs": LOOPING, "good.mjs": GOOD });
  box.cli(["build", "--out", `tools/cuecard.${ending}`]);
  box.cli(["init", "--host", "claude-code", "--runtime", `tools/cuecard.${ending}`]);
  box.write({ "faulty.mjs": null, "good.mjs": null });
  const { send } = hooksOf(box, "claude-code");
  expect(await send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "secret") } })).toMatchObject({
    decision: "deny",
    message: expect.stringMatching(/faulty.*did not finish/),
  });
  await expectPluginProcesses(box, 0);
});
