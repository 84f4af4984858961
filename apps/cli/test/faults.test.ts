import { readdirSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { FREEZE, hooksOf, installed, VAULT } from "./support/hooks.ts";
import { trySignal } from "./support/residents.ts";
import { count, DIST } from "./support/sandbox.ts";

/** A project with a task, a spliced block and a conversation under way. */
async function inUse() {
  const hooks = installed("claude-code", { plugins: { ...VAULT, todos: null }, blocks: [FREEZE] });
  const { box, send } = hooks;
  box.cli(["todo", "add", "Keep me"]);
  box.cli(["inject", "Note", "Keep me too."]);
  box.cli(["allow", "elsewhere"]);
  await send("SessionStart-startup");
  const write = (env: object = {}) =>
    send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } }, env);
  const expectWhole = async () => {
    const fresh = await hooksOf(box, "claude-code", { session: `fresh-${++sessions}` }).send("SessionStart-startup");
    expect(fresh.context).toMatch(/Keep me\n.*Keep me too\./s);
    expect((await write()).decision).toBe("ask");
  };
  return { ...hooks, write, expectWhole };
}
let sessions = 0;

test("32 hooks at once deliver each block once, beside commands that write", async () => {
  const { box, expectWhole } = await inUse();
  const { send } = hooksOf(box, "claude-code", { session: "crowd" });
  const injections = [1, 2, 3, 4].map(
    (n) => box.start([process.execPath, `${DIST}/cuecard.cjs`, "inject", `N${n}`, `Text ${n}.`], { input: "" }).ended,
  );
  const replies = await Promise.all(Array.from({ length: 32 }, () => send("PostToolUse-Read")));
  await Promise.all(injections);
  replies.push(await send("PostToolUse-Read"));
  const text = replies.map(({ context }) => context).join("");
  for (const part of [FREEZE.content, "Keep me too.", "Text 1.", "Text 2.", "Text 3.", "Text 4."])
    expect([part, count(text, part)]).toEqual([part, 1]);
  await expectWhole();
});

test("hooks and commands killed at each of their writes lose nothing and leave no lock in the way", async () => {
  const { box, env, payload, expectWhole } = await inUse();
  box.write({
    "kill.cjs": `const fs = require("fs"); let left = Number(process.env.KILL_AT);
      for (const name of ["writeSync", "writeFileSync", "renameSync", "unlinkSync"]) {
        const real = fs[name];
        fs[name] = (...args) => (left-- === 0 ? process.kill(process.pid, "SIGKILL") : real(...args));
      }
      require("module").syncBuiltinESMExports();`,
  });
  const signals = { hooks: [], commands: [] };
  for (let at = 0; at < 8; at++) {
    const killer = { ...env, KILL_AT: String(at), NODE_OPTIONS: `--require ${join(box.root, "kill.cjs")}` };
    const input = JSON.stringify(payload("SessionStart-compact", { session_id: `killed-${at}` }));
    const hook = box.start([process.execPath, `${DIST}/cuecard-hook.cjs`, "claude-code"], { input, env: killer });
    await hook.ended;
    signals.hooks.push(hook.child.signalCode);
    signals.commands.push(box.cli(["inject", "Other", `Version ${at}`], { env: killer }).signal);
    await expectWhole();
    expect(box.has(".cuecard/lock")).toBe(false);
  }
  // Each makes four writes at the least. After its last one, nothing is left to kill it at.
  for (const list of Object.values(signals)) expect(list.slice(0, 4)).toEqual(Array(4).fill("SIGKILL"));
});

test("hooks killed at random moments lose nothing", async () => {
  const { box, entry, env, payload, expectWhole } = await inUse();
  const input = JSON.stringify(payload("SessionStart-compact"));
  // With no way to the resident each hook is a process of its own, whose length sets the scale of the moments.
  const start = () =>
    box.start(["sh", "-c", entry], { input, env: { ...env, XDG_RUNTIME_DIR: join(box.home, "none") } });
  const startedAt = performance.now();
  await start().ended;
  const hookMs = performance.now() - startedAt;

  let landed = 0;
  for (const percents of fc.sample(fc.array(fc.nat(150), { minLength: 3, maxLength: 3 }), { seed: 7, numRuns: 6 })) {
    const kills = [0, ...percents].map(async (percent) => {
      const { child, ended } = start();
      await Promise.race([ended, sleep((hookMs * percent) / 100)]);
      if (child.exitCode === null) trySignal(-child.pid, "SIGKILL");
      await ended;
      landed += Number(child.signalCode === "SIGKILL");
    });
    await Promise.all(kills);
    await expectWhole();
  }
  expect(landed).toBeGreaterThanOrEqual(6);
});

test("each state file cut short loses no task and no spliced block", async () => {
  const { box, expectWhole } = await inUse();
  const files = Object.entries(box.snapshot()).filter(([name, bytes]) => /^\.cuecard\/.*\.json/.test(name) && bytes);
  expect(files.length).toBeGreaterThan(7);
  for (const [name, bytes] of files) {
    truncateSync(join(box.root, name), bytes.length >> 1);
    await expectWhole();
    box.write({ [name]: box.read(name).length < bytes.length ? Buffer.from(bytes, "latin1") : box.read(name) });
  }
  expect(readdirSync(join(box.root, ".cuecard/data"))).toEqual(
    expect.arrayContaining(["todos.json.damaged-1", "inject.json.damaged-1"]),
  );
});

test("state from a newer version is named once, and users' data in it is left alone", async () => {
  const { box, write } = await inUse();
  for (const name of Object.keys(box.snapshot()).filter((each) => /^\.cuecard\/.*\.json$/.test(each))) {
    box.write({ [name]: { ...JSON.parse(box.read(name)), version: 99 } });
  }
  const data = () => ["todos", "inject"].map((name) => box.read(`.cuecard/data/${name}.json`));
  const before = data();
  expect(await write()).toMatchObject({ decision: "ask", message: expect.stringContaining("newer cuecard") });
  expect(await write()).toMatchObject({ decision: "ask", message: "" });
  for (const args of [
    ["todo", "add", "x"],
    ["inject", "a", "b"],
  ])
    expect(box.json(...args).status).toMatchObject([{ code: "state_too_new" }]);
  expect(data()).toEqual(before);
});

// Permissions do not hold for root and mounting needs it, so the file system's answer is given by a preloaded script.
test.each(["ENOSPC", "EROFS"])("on %s guards hold, the user is told once, and nothing is lost", async (code) => {
  const { box, send, write, expectWhole } = await inUse();
  box.write({
    "fail.cjs": `const fs = require("fs"), { openSync } = fs, ours = new Set();
      const fail = () => { throw Object.assign(new Error("${code}"), { code: "${code}" }); };
      const isOurs = (target) => ours.has(target) || String(target).startsWith(__dirname);
      fs.openSync = (path, flags, mode) => {
        if (!isOurs(path) || !/^[wa]/.test(flags)) return openSync(path, flags, mode);
        if ("${code}" === "EROFS") fail();
        const descriptor = openSync(path, flags, mode);
        return ours.add(descriptor) && descriptor;
      };
      const { closeSync } = fs;
      fs.closeSync = (descriptor) => (ours.delete(descriptor), closeSync(descriptor));
      for (const name of ["writeSync", "writeFileSync", "appendFileSync"]) {
        const real = fs[name];
        fs[name] = (target, ...rest) => (isOurs(target) ? fail() : real(target, ...rest));
      }
      require("module").syncBuiltinESMExports();`,
  });
  const env = { NODE_OPTIONS: `--require ${join(box.root, "fail.cjs")}` };
  expect(await send("SessionStart-compact", {}, env)).toMatchObject({
    context: expect.stringContaining("Keep me"),
    message: expect.stringContaining(code),
  });
  expect((await send("SessionStart-compact", {}, env)).message).toBe("");
  expect(await write(env)).toMatchObject({ decision: "ask", message: "" });
  expect(box.cli(["todo", "add", "More"], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("state_unwritable"),
  });
  expect(box.cli(["todo", "list"], { env }).stdout).toContain("Keep me");
  await expectWhole();
  expect(Object.keys(box.snapshot()).filter((name) => /\.tmp$|lock$/.test(name))).toEqual([]);
});

test("where the state directory cannot exist, a refusal that is made once is not made for ever", async () => {
  const once =
    'export default { name: "once", apiVersion: 1, guard: () => ({ decision: "deny", reason: "First.", once: "k" }) };';
  const { box, send } = installed("claude-code", { plugins: { ...VAULT, "./once.mjs": null } }, { "once.mjs": once });
  box.write({ ".cuecard": null });
  symlinkSync("once.mjs", join(box.root, ".cuecard"));
  expect((await send("SessionStart-startup")).message).toContain("cannot be written");
  expect((await send("PreToolUse-Read")).stdout).toBe("");
  expect((await send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } })).decision).toBe(
    "ask",
  );
  expect(box.json("doctor").status.map(({ code }) => code)).toContain("state_unwritable");
});
