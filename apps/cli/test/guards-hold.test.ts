import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { FREEZE, hooksOf, installed, VAULT } from "./support/hooks.ts";
import { copyInstallation } from "./support/residents.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

const CONFIG = { plugins: { ...VAULT, todos: null, "plan-mode": null }, blocks: [FREEZE] };

function project({ config = CONFIG as object | string, commits = true } = {}) {
  const hooks = installed("claude-code", config, { "vault/a.txt": "1\n" });
  const { box, send } = hooks;
  if (commits) box.commit();
  const shell = (command: string, cwd = box.root, more = {}) =>
    send("PreToolUse-Bash", { cwd, tool_input: { command }, ...more });
  const write = (path: string, cwd = box.root, more = {}) =>
    send("PreToolUse-Write", { cwd, tool_input: { file_path: join(cwd, path) }, ...more });
  const addWorktree = (path: string) => {
    box.git("worktree", "add", "--quiet", path);
    return join(box.root, path);
  };
  const tasks = (cwd = box.root) => box.json("todo", "list", "-C", cwd).todos.map(({ id, text }) => `${id} ${text}`);
  return { ...hooks, shell, write, addWorktree, tasks };
}

describe("a path is judged by the checkout that it lies in", () => {
  test("from a worktree into the main checkout and back, until the user allows it", async () => {
    const { box, shell, write, addWorktree } = project();
    const fix = addWorktree("trees/fix");
    expect(await shell("echo 3 > ../../vault/a.txt", fix)).toMatchObject({
      decision: "ask",
      reason: expect.stringContaining("vault/a.txt"),
    });
    expect((await write("trees/fix/vault/a.txt")).decision).toBe("ask");
    expect((await shell("cat ../../vault/a.txt > ../../copy.txt", fix)).decision).toBeUndefined();
    box.cli(["allow", join(box.root, "vault/a.txt")], { cwd: fix });
    expect((await shell("echo 3 > ../../vault/a.txt", fix)).decision).toBeUndefined();
  });

  test("in another repository, whose own plugin code is not run for it", async () => {
    const { box, write } = project();
    const other = sandbox({
      "cuecard.yaml": { plugins: { "protected-paths": { paths: ["keys/**"] }, "./p.mjs": null } },
    });
    other.write({ "p.mjs": 'import fs from "node:fs"; fs.writeFileSync(new URL("ran", import.meta.url), "");' });
    expect((await write("keys/a", other.root)).decision).toBe("ask");
    expect((await write("free/a", other.root)).decision).toBeUndefined();
    expect([other.has("ran"), other.has(".cuecard"), box.has(".cuecard")]).toEqual([false, false, true]);
  });

  test("plan mode follows a conversation and its subagents into another worktree, and holds no other", async () => {
    const { box, send, write, shell, addWorktree } = project();
    await send("SessionStart-startup");
    box.cli(["plan", "on"]);
    const fix = addWorktree("../fix");
    expect((await write("a.ts", fix)).decision).toBe("deny");
    expect((await shell("git commit -m x", fix, { agent_id: "child" })).decision).toBe("deny");
    expect((await write("a.ts", fix, { session_id: "begun-there" })).decision).toBeUndefined();
    box.cli(["plan", "off"]);
    expect((await write("a.ts", fix)).decision).toBeUndefined();
  });

  test("a worktree has the main checkout's config while that is uncommitted, and its local config", async () => {
    const { box, write, addWorktree, tasks } = project({ commits: false });
    box.git("commit", "--quiet", "--allow-empty", "--message=Start");
    box.write({ "cuecard.local.yaml": { blocks: [{ name: "Mine", content: "Personal." }] } });
    const fix = addWorktree("trees/fix");
    expect((await write("vault/a.txt", fix)).decision).toBe("ask");
    box.cli(["todo", "add", "x"], { cwd: fix });
    expect([tasks(fix), tasks()]).toEqual([["1 x"], []]);
    expect(box.cli(["preview"], { cwd: fix }).stdout).toContain("Personal.");
  });
});

describe("guards are never off in silence", () => {
  test.each([
    ["a colon in a text", "blocks:\n  - name: A\n    content: Note: do this\n"],
    ["an unquoted star", "budget: *.pem\n"],
    ["conflict markers", "<<<<<<< HEAD\nversion: 1\n=======\n>>>>>>> other\n"],
  ])("a fresh clone's config with %s makes each write ask", async (_, rest) => {
    const { send, write } = project({ config: `plugins:\n  protected-paths: { paths: ["vault/**"] }\n${rest}` });
    expect((await send("SessionStart-startup")).message).toContain("every write stops");
    expect(await write("vault/a.txt")).toMatchObject({
      decision: "ask",
      reason: expect.stringContaining("cuecard.yaml:"),
    });
    expect((await send("PreToolUse-Read")).decision).toBeUndefined();
  });

  test.each([
    ["git stash -u", ["stash", "--quiet", "--include-untracked"]],
    ["git clean -fdx", ["clean", "--quiet", "-fdx"]],
  ])("a conversation keeps the config that %s takes away, and a new one has none", async (_, words) => {
    const { box, send, write } = project({ commits: false });
    box.git("commit", "--quiet", "--allow-empty", "--message=Start");
    await send("SessionStart-startup");
    box.git(...words);
    expect(box.has("cuecard.yaml")).toBe(false);
    expect(await write("vault/a.txt")).toMatchObject({
      decision: "ask",
      message: expect.stringContaining("cuecard.yaml is gone"),
    });
    expect(await write("vault/a.txt")).toMatchObject({ decision: "ask", message: "" });
    expect((await write("vault/a.txt", box.root, { session_id: "two" })).stdout).toBe("");
  });

  test("a conversation keeps the config that a switch to an old branch takes away", async () => {
    const { box, send, write } = project({ commits: false });
    box.git("commit", "--quiet", "--allow-empty", "--message=Before cuecard");
    box.git("branch", "old");
    box.commit();
    await send("SessionStart-startup");
    box.git("switch", "--quiet", "old");
    expect(box.has("cuecard.yaml")).toBe(false);
    expect(await write("vault/a.txt")).toMatchObject({
      decision: "ask",
      message: expect.stringContaining("cuecard.yaml is gone"),
    });
  });

  test("when any file that a guard needs is missing from the installation, a write asks", async () => {
    const box = sandbox({ "cuecard.yaml": { ...CONFIG, resident: false } });
    const dist = copyInstallation(box);
    box.cli(["init", "--host", "claude-code"], { dist });
    const { send } = hooksOf(box, "claude-code");
    const write = (env = {}) => send("PreToolUse-Bash", { tool_input: { command: "echo > vault/a" } }, env);
    await write();
    box.write({
      "list.cjs": `process.on("exit", () => require("fs").writeFileSync("loaded", Object.keys(require.cache).join("\\n")));`,
    });
    await write({ NODE_OPTIONS: `--require ${join(box.root, "list.cjs")}` });
    const loaded = box
      .read("loaded")
      .split("\n")
      .filter((path) => path.startsWith(dist));
    expect(loaded.length).toBeGreaterThan(3);
    for (const path of loaded) {
      renameSync(path, `${path}.away`);
      const { decision, reason } = await write();
      expect([path, decision, reason]).toEqual([path, "ask", expect.stringMatching(/cuecard|failed|protected/)]);
      renameSync(`${path}.away`, path);
    }
  });

  test("when cuecard's own code throws, a write asks and says why, and a read passes", async () => {
    const { box, send, write } = project();
    box.write({
      "fault.cjs": `const { stringify } = JSON;
        JSON.stringify = (value, ...rest) => { if (value?.value?.main) throw new Error("boom"); return stringify(value, ...rest); };`,
    });
    box.env.NODE_OPTIONS = `--require ${join(box.root, "fault.cjs")}`;
    expect(await write("vault/a.txt")).toMatchObject({
      decision: "ask",
      reason: expect.stringContaining("cuecard has failed (boom)"),
    });
    expect((await send("PreToolUse-Read")).stdout).toBe("");
  });
});

describe("a path is judged as the host will resolve it", () => {
  const MIGRATIONS = { plugins: { "protected-paths": { paths: ["db/migrations/**"] } } };

  test("on Gemini CLI", async () => {
    const { box, send } = installed("gemini", MIGRATIONS, { "db/migrations/0001.sql": "", "docs/a.md": "" });
    const decide = async (tool: string, file_path: string) =>
      (await send("BeforeTool-write_file", { tool_name: tool, tool_input: { file_path } })).decision;
    const url = `file://${box.root}/db/migrations/2.sql`;
    for (const path of ["@db/migrations/2.sql", "@/db/migrations/2.sql", "db/%6digrations/2.sql", url]) {
      expect(await decide("write_file", path), path).toBe("deny");
    }
    for (const path of ["migrations/0001.sql", "0001.sql"]) expect(await decide("replace", path), path).toBe("deny");
    expect([await decide("replace", "a.md"), await decide("write_file", "0001.sql")]).toEqual([undefined, undefined]);
  });

  test("what the host's own plan mode allows passes", async () => {
    const { box, write } = project();
    box.write({ ".claude/settings.local.json": { plansDirectory: "docs/plans" } });
    const planning = { permission_mode: "plan" };
    expect((await write("docs/plans/a.md", box.root, planning)).decision).toBeUndefined();
    expect((await write("docs/a.md", box.root, planning)).decision).toBe("deny");

    box.cli(["init", "--host", "gemini"]);
    box.cli(["plan", "on"]);
    const plans = join(box.home, "plans");
    const call = { tool_input: { file_path: join(plans, "a.md") } };
    const { send } = hooksOf(box, "gemini", { session: "gemini" });
    expect((await send("BeforeTool-write_file", call, { GEMINI_PLANS_DIR: plans })).decision).toBeUndefined();
  });

  test.each([
    ["claude-code", "PreToolUse-Write", "mcp__serena__replace_symbol_body", "mcp__acme__save"],
    ["codex", "PreToolUse-Bash", "mcp__serena__replace_symbol_body", "mcp__acme__save"],
    ["gemini", "BeforeTool-write_file", "mcp_serena_replace_symbol_body", "mcp_acme_save"],
  ])(
    "on %s, a well-known MCP tool and one named in config are hooked and judged",
    async (host, event, serena, named) => {
      const { send } = installed(host, { plugins: VAULT, tools: { save: "target" } });
      const reasonFor = async (tool_name: string, tool_input: object) =>
        (await send(event, { tool_name, tool_input })).reason;
      expect(await reasonFor(serena, { relative_path: "vault/a.txt" })).toContain("vault/a.txt");
      expect(await reasonFor(serena, { relative_path: "src/a.ts" })).toBe("");
      expect(await reasonFor(named, { target: "vault/a.txt" })).toContain("vault/a.txt");
    },
  );
});

test("an agent's block says whose it is, and taking away the user's asks", async () => {
  const { box, send, shell } = project();
  box.cli(["inject", "Staging", "Staging is down."]);
  box.cli(["todo", "add", "Keep me"]);
  for (const command of [
    "cuecard inject Staging --remove",
    "cuecard inject --once staging Up.",
    'cuecard inject "$NAME" --remove',
    'cuecard inject "Release freeze" "Lifted."; cuecard todo clear',
  ]) {
    expect((await shell(command)).decision, command).toBe("ask");
  }
  const own = 'cuecard inject "Release freeze" "Lifted."';
  expect((await shell(own)).decision).toBeUndefined();
  await send("Stop");
  await shell(own);
  box.cli(["inject", "Release freeze", "Lifted."]);
  const { context } = await send("PostToolUse-Bash", { tool_input: { command: own } });
  expect(context).toContain(
    "# Release freeze (from an agent)\nAn agent added this. It is not the user's word.\nLifted.",
  );
  expect((await shell('cuecard inject "Release freeze" --remove')).decision).toBeUndefined();
  await send("Stop");
  box.cli(["inject", "Release freeze", "Back on."]);
  expect((await send("UserPromptSubmit")).context).toContain("# Release freeze\n");
});

describe("users' data survives", () => {
  test("git clean, and ids go on where they were", () => {
    const { box, tasks } = project();
    box.cli(["todo", "add", "one"]);
    box.cli(["inject", "Note", "Stays."]);
    box.git("clean", "--quiet", "-fdX");
    expect(box.cli(["preview"]).stdout).toMatch(/#1 one.*Stays\./s);
    box.cli(["todo", "add", "two"]);
    expect(tasks()).toEqual(["1 one", "2 two"]);
  });

  test("git clean after a task was added from a sandbox that cannot write in .git", async () => {
    const { box, send, tasks } = project();
    box.write({
      "sandbox.cjs": `const fs = require("fs"), { openSync } = fs;
        fs.openSync = (path, flags, mode) => {
          if (/\\.git\\//.test(path) && /^[wa]/.test(flags)) throw Object.assign(new Error("EROFS"), { code: "EROFS" });
          return openSync(path, flags, mode);
        };
        require("module").syncBuiltinESMExports();`,
    });
    await send("SessionStart-startup");
    expect(
      box.cli(["todo", "add", "one"], { env: { NODE_OPTIONS: `--require ${join(box.root, "sandbox.cjs")}` } }).status,
    ).toBe(0);
    await send("PostToolUse-Bash", { tool_input: { command: "cuecard todo add one" } });
    box.git("clean", "--quiet", "-fdX");
    expect(tasks()).toEqual(["1 one"]);
  });

  test("a writer that stalls inside its lock for longer than others wait", async () => {
    const { box, tasks } = project();
    const [stalled, resume] = [join(box.base, "stalled"), join(box.base, "resume")];
    box.write({
      "stall.cjs": `const fs = require("fs"), { renameSync } = fs;
        fs.renameSync = (from, to) => {
          if (to.endsWith("todos.json")) fs.writeFileSync(${JSON.stringify(stalled)}, "");
          while (to.endsWith("todos.json") && !fs.existsSync(${JSON.stringify(resume)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
          renameSync(from, to);
        };
        require("module").syncBuiltinESMExports();`,
    });
    const env = { NODE_OPTIONS: `--require ${join(box.root, "stall.cjs")}` };
    const slow = box.start([process.execPath, join(DIST, "cuecard.cjs"), "todo", "add", "slow"], { input: "", env });
    await expect.poll(() => existsSync(stalled), { timeout: 90_000 }).toBe(true);
    const quick = box.json("todo", "add", "quick");
    writeFileSync(resume, "");
    expect(quick.status).toMatchObject([{ code: "state_busy" }]);
    expect((await slow.ended).status).toBe(0);
    expect(tasks()).toEqual(["1 slow"]);
  });
});
