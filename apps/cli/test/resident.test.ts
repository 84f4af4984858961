import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FREEZE, hooksOf, installed, VAULT } from "./support/hooks.ts";
import { copyInstallation, expectResidents, residentsOf, signalResidents } from "./support/residents.ts";
import { count, DIST, sandbox } from "./support/sandbox.ts";

const CONFIG = { plugins: VAULT, blocks: [FREEZE] };
const RUN_DIRECTORY = `cuecard-${process.getuid()}`;

/** A project whose resident is up. `starts()` counts the Node processes that its hooks have started. */
async function warm({ config = CONFIG, files = {}, ownCopy = false } = {}) {
  const box = sandbox({ "cuecard.yaml": config, ...files });
  const dist = ownCopy ? copyInstallation(box) : DIST;
  box.cli(["init", "--host", "claude-code"], { dist });
  const log = join(box.base, "starts");
  const noteStart = `require("fs").appendFileSync(${JSON.stringify(log)}, ".")`;
  writeFileSync(`${log}.cjs`, `if (require("worker_threads").isMainThread) ${noteStart};`);
  box.env.NODE_OPTIONS = `--require ${log}.cjs`;
  const hooks = hooksOf(box, "claude-code");
  const write = (env = {}) =>
    hooks.send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } }, env);
  await hooks.send("SessionStart-startup");
  await hooks.send("UserPromptSubmit");
  return { box, dist, ...hooks, write, starts: () => statSync(log).size };
}

test("after the first event, hooks are answered with no start of Node", async () => {
  const { box, send, write, starts } = await warm();
  expect(starts()).toBe(2);
  expect((await write()).decision).toBe("ask");
  expect((await send("PreToolUse-Read")).stdout).toBe("");
  box.write({ "cuecard.yaml": { ...CONFIG, blocks: [{ name: "New", content: "Just in." }] } });
  expect((await send("PostToolUse-Read")).context).toContain("Just in.");
  expect(starts()).toBe(2);
  expect(box.json("doctor").resident).toMatchObject({ enabled: true, running: 1 });
});

test("two compactions and a clear in one resident each bring the blocks back", async () => {
  const { send, starts } = await warm();
  for (const source of ["compact", "compact", "clear"]) {
    expect(count((await send("SessionStart-compact", { source })).context, FREEZE.content)).toBe(1);
  }
  expect(starts()).toBe(2);
});

const SHELLS = [["dash"], ["bash"], ["bash", "--posix"], ["busybox", "sh"]];

describe.each(SHELLS.map((words) => [words.join(" "), words]))("under %s", (_, shell) => {
  const isInstalled = spawnSync(shell[0], [...shell.slice(1), "-c", "true"]).status === 0;
  test.skipIf(!isInstalled)("the resident gets each hook's own environment, and a dead one is replaced", async () => {
    const echo = `export default { name: "echo", apiVersion: 1,
      guard: (_, { env }) => ({ decision: "deny", reason: JSON.stringify(env.ODD) }) };`;
    const { box, entry, env, payload, starts } = await warm({
      config: { plugins: { "./echo.mjs": null } },
      files: { "echo.mjs": echo },
    });
    const reasonWith = async (ODD: string) => {
      const options = { input: JSON.stringify(payload("PreToolUse-Read")), env: { ...env, ODD } };
      const { status, stdout, stderr } = await box.start([...shell, "-c", entry], options).ended;
      expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
      return JSON.parse(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason);
    };
    expect(await reasonWith("starts the plugin's process")).toBe("starts the plugin's process");
    const before = starts();
    for (const value of ["", 'it\'s "$HOME" `a` \\ b', "two\nlines\t\x1b 退款\nexport A='b'"])
      expect(await reasonWith(value)).toBe(value);
    expect(starts()).toBe(before);
    expect(signalResidents(box, "SIGKILL")).toBe(1);
    expect(await reasonWith("again")).toBe("again");
    await expectResidents(box, 1);
  });
});

test("a stopped resident is ended, and its event is answered all the same", async () => {
  const { box, write } = await warm();
  const [stopped] = residentsOf(box);
  expect(signalResidents(box, "SIGSTOP")).toBe(1);
  expect((await write()).decision).toBe("ask");
  await expectResidents(box, 1);
  expect(residentsOf(box)).not.toContain(stopped);
});

test.each([
  ["before its commit", "receipt"],
  ["between its commit and its answer", "answer"],
])("a resident killed %s delivers the block once", async (_, ending) => {
  const { box, send } = installed("claude-code", CONFIG);
  box.write({
    "kill.cjs": `const fs = require("fs"), { writeFileSync } = fs;
      fs.writeFileSync = (path, ...rest) => {
        writeFileSync(path, ...rest);
        if (!String(path).endsWith(".${ending}")) return;
        writeFileSync(__filename + ".killed", "");
        process.kill(process.pid, "SIGKILL");
      };
      require("module").syncBuiltinESMExports();`,
  });
  box.env.NODE_OPTIONS = `--require ${join(box.root, "kill.cjs")}`;
  await send("SessionStart-startup");
  box.cli(["inject", "Late", "Just in."]);
  expect(count((await send("PostToolUse-Read")).context, "Just in.")).toBe(1);
  expect(box.has("kill.cjs.killed")).toBe(true);
  expect((await send("PostToolUse-Read")).stdout).toBe("");
});

test("hooks that are killed while they hold a slot do not use the slots up", async () => {
  const { box, entry, env, write, starts } = await warm();
  const claims = () =>
    readdirSync(join(box.home, RUN_DIRECTORY), { recursive: true }).filter((name) => name.endsWith(".request"));
  await expect.poll(claims, { timeout: 90_000 }).toEqual([]);
  expect(signalResidents(box, "SIGSTOP")).toBe(1);
  const hooks = Array.from({ length: 16 }, () => box.start(["sh", "-c", entry], { env }));
  await expect.poll(claims, { timeout: 4000, interval: 5 }).toHaveLength(16);
  for (const { child } of hooks) process.kill(-child.pid, "SIGKILL");
  await Promise.all(hooks.map(({ ended }) => ended));
  expect(hooks.map(({ child }) => child.signalCode)).toEqual(Array(16).fill("SIGKILL"));
  signalResidents(box, "SIGCONT");
  await expect.poll(claims, { timeout: 90_000 }).toEqual([]);
  expect((await write()).decision).toBe("ask");
  expect(starts()).toBe(2);
});

describe("a resident ends", () => {
  test("with its host, and leaves no pipe or copy behind", async () => {
    const { box, entry, env, payload } = installed("claude-code", CONFIG);
    const script = `const hook = () => require("child_process").spawnSync("sh", ["-c", process.argv[1]], { input: process.argv[2] });
      hook(); hook(); console.log("ready"); setInterval(() => {}, 1000);`;
    const host = box.start([process.execPath, "-e", script, entry, JSON.stringify(payload("UserPromptSubmit"))], {
      env,
    });
    await expect.poll(() => host.streams.stdout, { timeout: 90_000 }).toBe("ready\n");
    await expectResidents(box, 1);
    expect(host.child.kill("SIGKILL")).toBe(true);
    await expectResidents(box, 0);
    expect(readdirSync(join(box.home, RUN_DIRECTORY))).toEqual([]);
  });

  test("when its project is deleted", async () => {
    const { box } = await warm();
    await expectResidents(box, 1);
    rmSync(box.root, { recursive: true });
    await expectResidents(box, 0);
  });

  test("after 30 idle minutes", async () => {
    const { box, send } = installed("claude-code", CONFIG);
    box.write({
      "clock.cjs": `const { now } = Date, fs = require("fs");
        Date.now = () => now() + Number(fs.readFileSync(__dirname + "/minutes", "utf8")) * 60_000;`,
      minutes: "0",
    });
    box.env.NODE_OPTIONS = `--require ${join(box.root, "clock.cjs")}`;
    for (const event of ["SessionStart-startup", "UserPromptSubmit"]) await send(event);
    box.write({ minutes: "29" });
    await new Promise((resolve) => setTimeout(resolve, 600));
    expect(residentsOf(box)).toHaveLength(1);
    box.write({ minutes: "31" });
    await expectResidents(box, 0);
  });

  test.each([{ resident: false }, { enabled: false }])(
    "when the config says %o, and no other starts",
    async (change) => {
      const { box, send } = await warm();
      box.write({ "cuecard.yaml": { ...CONFIG, ...change } });
      await send("UserPromptSubmit");
      await expectResidents(box, 0);
      await send("UserPromptSubmit");
      expect(residentsOf(box)).toEqual([]);
      expect(box.json("doctor").resident).toMatchObject({ enabled: false, running: 0 });
    },
  );

  test("when cuecard is replaced, and a new one takes over", async () => {
    const { box, dist, write } = await warm({ ownCopy: true });
    const [old] = residentsOf(box);
    appendFileSync(join(dist, "cuecard-hook.cjs"), "\n");
    expect((await write()).decision).toBe("ask");
    await expect.poll(() => residentsOf(box).map((pid) => pid === old), { timeout: 90_000 }).toEqual([false]);
  });
});

test("the guard holds when the Node binary is swapped under a warm installation", async () => {
  const box = sandbox({ "cuecard.yaml": CONFIG });
  const node = join(box.base, "node");
  copyFileSync(process.execPath, node);
  spawnSync(node, [join(DIST, "cuecard.cjs"), "init", "--host", "claude-code"], { cwd: box.root, env: box.env });
  const { send } = hooksOf(box, "claude-code");
  const write = () => send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } });
  for (let round = 0; round < 2; round++) expect((await write()).decision).toBe("ask");
  const [old] = residentsOf(box);

  // .ci/run names another release of Node. Without it, a changed copy of this one stands in.
  copyFileSync(process.env.CUECARD_TEST_OTHER_NODE ?? process.execPath, `${node}.new`);
  appendFileSync(`${node}.new`, "\0");
  renameSync(`${node}.new`, node);
  for (let round = 0; round < 2; round++) {
    expect(await write()).toMatchObject({ decision: "ask", reason: expect.stringContaining("vault/a") });
  }
  await expect.poll(() => residentsOf(box).map((pid) => pid === old), { timeout: 90_000 }).toEqual([false]);
});

test("a host that starts each hook from a new parent is answered, and soon gets no more residents", async () => {
  const { box, entry, env, payload } = installed("claude-code", CONFIG);
  const input = JSON.stringify(payload("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } }));
  for (let round = 0; round < 7; round++) {
    const { stdout } = await box.start(["sh", "-c", 'sh -c "$0"; true', entry], { input, env }).ended;
    expect(stdout).toContain('"ask"');
  }
  await expectResidents(box, 0);
  const [starts] = readdirSync(join(box.home, RUN_DIRECTORY)).filter((name) => name.startsWith("unused"));
  expect(statSync(join(box.home, RUN_DIRECTORY, starts)).size).toBe(5);
});

test.each([
  [
    "named pipes cannot be made",
    (box) => {
      writeFileSync(join(box.home, "mkfifo"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
      box.env.PATH = `${box.home}:${box.env.PATH}`;
    },
  ],
  [
    "others can enter the run directory",
    (box) => {
      mkdirSync(join(box.home, RUN_DIRECTORY));
      chmodSync(join(box.home, RUN_DIRECTORY), 0o777);
    },
  ],
  ["the run directory is a link", (box) => symlinkSync(box.base, join(box.home, RUN_DIRECTORY))],
  ["the temporary directory is missing", (box) => Object.assign(box.env, { TMPDIR: join(box.home, "gone") })],
])("where %s, one-shot processes answer, and doctor says why", async (_, arrange) => {
  const { box, send } = installed("claude-code", CONFIG);
  arrange(box);
  expect((await send("SessionStart-startup")).context).toContain(FREEZE.content);
  expect((await send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } })).decision).toBe(
    "ask",
  );
  expect(residentsOf(box)).toEqual([]);
  expect(box.json("doctor").status.map(({ code }) => code)).toContain("resident_unavailable");
});

test("only its owner can reach a resident, and no prompt stays in its directory", async () => {
  const { box, send } = await warm();
  await send("UserPromptSubmit", { prompt: "A private thought" });
  const directory = join(box.home, RUN_DIRECTORY);
  expect(statSync(directory).mode & 0o777).toBe(0o700);
  const paths = readdirSync(directory, { recursive: true }).map((name) => join(directory, name));
  expect(paths.filter((path) => path.endsWith(".input"))).toEqual([]);
});

test.skipIf(!existsSync("/proc/self"))("a resident opens no socket", async () => {
  const { box } = await warm();
  await expectResidents(box, 1);
  const { stdout } = spawnSync("ls", ["-l", `/proc/${residentsOf(box)[0]}/fd`], { encoding: "utf8" });
  expect(stdout).toContain(RUN_DIRECTORY);
  expect(stdout).not.toContain("socket:");
});

test("the launcher of the first release still works, and is brought up to date", async () => {
  const { box, send } = installed("claude-code", CONFIG);
  const current = box.read(".git/cuecard/hook");
  const released = readFileSync(new URL("fixtures/launcher-1.sh", import.meta.url), "utf8");
  box.write({
    ".git/cuecard/hook": released
      .replace("HOOK_FILE", join(DIST, "cuecard-hook.cjs"))
      .replace("NODE", process.execPath),
  });
  expect((await send("SessionStart-startup")).context).toContain(FREEZE.content);
  expect(box.read(".git/cuecard/hook")).toBe(current);
});

describe.each([
  ["claude-code", "PreToolUse-Write", "PreToolUse-Read", "ask"],
  ["gemini", "BeforeTool-write_file", "BeforeTool-read_file", "deny"],
  ["codex", "PreToolUse-apply_patch-multi", "UserPromptSubmit", "deny"],
])("on %s", (host, write, other, decision) => {
  test.each([
    ["its bin is missing", (dist) => rmSync(join(dist, "cuecard-hook.cjs"))],
    ["one of its modules is missing", (dist) => rmSync(join(dist, "hook.cjs"))],
    ["it crashes", (dist) => writeFileSync(join(dist, "hook.cjs"), 'process.kill(process.pid, "SIGSEGV");')],
  ])("when %s, cuecard stops a write and says why, and lets the rest pass", async (_, damage) => {
    const box = sandbox({ "cuecard.yaml": CONFIG });
    const dist = copyInstallation(box);
    box.cli(["init", "--host", host], { dist });
    const { send } = hooksOf(box, host);
    damage(dist);
    expect(await send(write)).toMatchObject({ decision, reason: expect.stringContaining("cannot check writes") });
    expect(await send(other)).toMatchObject({ decision: undefined, message: expect.stringContaining("cuecard init") });
    expect(box.json("doctor").status.map(({ code }) => code)).toContain("host_entry_broken");
    rmSync(dist, { recursive: true });
    expect((await send(write)).stdout).toBe("");
  });
});
