import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FREEZE, VAULT } from "./support/hooks.ts";
import { expectPluginProcesses, GOOD, pluginSource } from "./support/plugin-processes.ts";
import { type Sandbox, sandbox } from "./support/sandbox.ts";

// The real hosts are in packages/e2e. These call the stubs as those do, for faults that a real one cannot be made to have.

const LOUD =
  'console.log("a"); export default { name: "loud", apiVersion: 1, async blocks() { await 0; process.stdout.write("b"); throw 1; } };';

function project() {
  const box = sandbox({
    "cuecard.yaml": { plugins: { ...VAULT, "./loud.mjs": null }, blocks: [FREEZE] },
    "loud.mjs": LOUD,
    "package.json": { type: "module" },
  });
  box.cli(["init", "--host", "pi", "--host", "opencode"]);
  return box;
}

/** Runs `body` in a process that has loaded both stubs, and gives what it returns. */
async function inHost(box: Sandbox, body: string) {
  box.write({
    "host.mjs": `import extension from "./.pi/extensions/cuecard.js";
      import { Cuecard } from "./.opencode/plugins/cuecard.js";
      const pi = {}, notes = [], fail = () => { throw new Error("broken"); };
      await extension({ on: (name, handler) => (pi[name] = handler), registerTool() {} });
      const opencode = await Cuecard({ directory: process.cwd(), client: { tui: { showToast: fail }, session: { get: fail } } });
      const context = { cwd: process.cwd(), hasUI: true, sessionManager: { getSessionId: () => "a" }, ui: { notify: (text) => notes.push(text), confirm: fail } };
      const user = (timestamp) => ({ role: "user", content: "Go", timestamp });
      const request = async (...messages) => (await pi.context({ messages }, context)).messages.map(({ role, content }) => role === "custom" ? content.match(/# .*/g).join() : role);
      console.log(JSON.stringify(await (async () => { ${body} })()));`,
  });
  const { stdout, stderr } = await box.start([process.execPath, "host.mjs"], { input: "" }).ended;
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

const BLOCKS = "# Protected paths,# Freeze";

test("text stays where it was put, returns when its place is gone, and a plugin's printing stays out", async () => {
  const requests = await inHost(
    project(),
    `const summary = { role: "compactionSummary", timestamp: 9 };
     return [await request(user(1)), await request(user(1), user(2)), await request(summary, user(2)), notes];`,
  );
  expect(requests).toEqual([
    ["user", BLOCKS],
    ["user", BLOCKS, "user"],
    ["compactionSummary", "user", BLOCKS],
    [expect.stringContaining("Plugin loud failed")],
  ]);
});

test("with unwritable state, text still stays where it was put", async () => {
  const box = project();
  box.write({ ".cuecard": null });
  box.write({ ".cuecard": "a file" });
  const requests = await inHost(
    box,
    "return [await request(user(1)), await request(user(1), user(2)), notes.join().match(/cannot be written/g)];",
  );
  expect(requests).toEqual([["user", BLOCKS], ["user", BLOCKS, "user"], ["cannot be written"]]);
});

test("no exception reaches the host but OpenCode's refusal, whatever it passes or fails at", async () => {
  const result = await inHost(
    project(),
    `const handlers = [...Object.values(pi), ...Object.values(opencode).filter((each) => typeof each === "function")];
     for (const handler of handlers) for (const args of [[], [null, null], [{}, {}], [{}, context]]) await handler(...args);
     const write = { tool: "write", sessionID: "a" };
     return [
       await pi.tool_call({ toolName: "write", input: { path: "@vault/a" } }, context),
       await opencode["tool.execute.before"](write, { args: { filePath: "vault/a" } }).catch(({ message }) => message),
       await opencode["tool.execute.before"](write, { args: { filePath: "a" } }),
     ];`,
  );
  expect(result).toEqual([
    { block: true, reason: expect.stringContaining("vault/a") },
    expect.stringContaining("the user's decision"),
    null,
  ]);
});

test("a plugin that has a tool and loops in its guard stalls neither the host nor another guard", async () => {
  const box = project();
  const body = `async guard() { await 0; for (;;); },
    commands: async () => [{ path: ["x"], description: "X.", access: "tool", run: () => ({}) }]`;
  box.write({
    "cuecard.yaml": { plugins: { "./faulty.mjs": null, "./good.mjs": null } },
    "faulty.mjs": pluginSource("faulty", body, 'process.getBuiltinModule("node:fs").writeSync(1, "noise");'),
    "good.mjs": GOOD,
  });
  const result = await inHost(
    box,
    'return [await pi.tool_call({ toolName: "write", input: { path: "secret" } }, context), notes];',
  );
  expect(result).toEqual([
    { block: true, reason: expect.stringContaining("Not the secret.") },
    [expect.stringContaining("Plugin faulty failed")],
  ]);
  await expectPluginProcesses(box, 0);
});

test("with no cuecard installed, the stubs register nothing", async () => {
  const box = project();
  rmSync(join(box.root, ".git/cuecard"), { recursive: true });
  expect(await inHost(box, "return [pi, opencode];")).toEqual([{}, {}]);
});
