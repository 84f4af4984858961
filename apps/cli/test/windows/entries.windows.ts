import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ENTRY_HOSTS, makeShellEvent, readWindowsEntry } from "../support/windows-entries.ts";
import { DIST, GUARDED, makeProject, NODE_PATH, PREFIX, SYSTEM } from "./project.ts";

const WRITE = "echo x > .env";
const STOPPED = /\.env is protected/;
const QUIET = { status: 0, stdout: "", stderr: "" };
const ALL_HOSTS = [...ENTRY_HOSTS, "opencode", "pi"];
const PLANTED = "@echo planted> planted.txt\r\n";

const listRunning = ({ hosts }) => hosts.filter(({ runs }) => runs).map(({ id }) => id);

test("after init each host's entry stops a write through cmd, doctor agrees, and uninstall leaves nothing", async (t) => {
  const project = makeProject(t);
  await project.init(...ALL_HOSTS);
  for (const host of ENTRY_HOSTS) assert.match(await project.send(host, WRITE), STOPPED, host);
  const doctor = await project.cli(["doctor"]);
  assert.deepEqual(listRunning(doctor).sort(), ALL_HOSTS.toSorted());
  assert.deepEqual(doctor.resident, { enabled: false, running: 0 });
  assert.equal(project.read(".git/cuecard/hook.paths"), `${process.execPath}\n${join(DIST, "cuecard-hook.cjs")}\n`);

  rmSync(join(project.root, ".git/cuecard/hook.cmd"));
  rmSync(join(project.root, ".git/cuecard/hook.paths"));
  for (const host of ENTRY_HOSTS) assert.equal(await project.send(host, WRITE), "", host);
  assert.deepEqual(listRunning(await project.cli(["doctor"])).sort(), ["opencode", "pi"]);

  await project.init(...ALL_HOSTS);
  await project.cli(["uninstall"]);
  assert.equal(existsSync(join(project.root, ".git/cuecard")), false);
});

const POWERSHELL_OPTIONS = ["-NoProfile", "-NonInteractive", "-Command"];

for (const [name, path, options] of [
  ["Windows PowerShell", join(SYSTEM, "WindowsPowerShell/v1.0/powershell.exe"), POWERSHELL_OPTIONS],
  ["PowerShell 7", join(process.env.ProgramFiles, "PowerShell/7/pwsh.exe"), POWERSHELL_OPTIONS],
  ["Git Bash", join(process.env.ProgramFiles, "Git/bin/bash.exe"), ["-c"]],
]) {
  // Wine has none of them that works.
  const skip = String(spawnSync(path, [...options, "echo works"]).stdout).trim() !== "works";
  test(`in ${name} an entry stops a write, and is silent without cuecard`, { skip }, async (t) => {
    const project = makeProject(t);
    await project.init("claude-code");
    const argv = [path, ...options, readWindowsEntry("claude-code", project.root)];
    const input = makeShellEvent("claude-code", project.root, WRITE);
    const env = { CLAUDE_PROJECT_DIR: project.root };
    assert.match((await project.run(argv, { input, env })).stdout, STOPPED);
    rmSync(join(project.root, ".git/cuecard"), { recursive: true });
    assert.deepEqual(await project.run(argv, { input, env }), QUIET);
  });
}

test("doctor says that an entry which has no command for Windows does not run, and mends it", async (t) => {
  const project = makeProject(t);
  await project.init("codex");
  project.write({ ".codex/hooks.json": project.read(".codex/hooks.json").replace(/"commandWindows": .*/g, "") });
  assert.deepEqual(listRunning(await project.cli(["doctor"])), []);
  assert.deepEqual(listRunning(await project.cli(["doctor", "--fix"])), ["codex"]);
});

test("init writes the bytes that it writes on other systems", async (t) => {
  const project = makeProject(t);
  await project.cli(["init", "--no-map", "--mcp", ...ALL_HOSTS.flatMap((host) => ["--host", host])]);
  const elsewhere = Object.entries(JSON.parse(readFileSync(join(PREFIX, "committed.json"), "utf8")));
  assert.ok(elsewhere.length > ALL_HOSTS.length);
  for (const [file, text] of elsewhere) assert.equal(project.read(file), text, file);
});

test("with no launcher an entry runs the hook that npm has put on PATH, and never the project's", async (t) => {
  const project = makeProject(t);
  await project.init("codex");
  rmSync(join(project.root, ".git/cuecard"), { recursive: true });
  const env = { Path: `${PREFIX};${NODE_PATH}` };
  assert.match(await project.send("codex", WRITE, {}, { env }), STOPPED);
  project.write({ "cuecard-hook.cmd": PLANTED, "cuecard-hook.bat": PLANTED });
  await project.send("codex", WRITE, {}, { env });
  assert.equal(existsSync(join(project.root, "planted.txt")), false);
});

test("a global entry guards a repository, and runs none of its files, also once cuecard is gone", async (t) => {
  const planted = ["hook.cmd", "node.cmd", "cuecard-hook.cmd", ".local/state/cuecard/hook.cmd"];
  const project = makeProject(t, GUARDED, Object.fromEntries(planted.map((name) => [name, PLANTED])));
  await project.cli(["init", "--global", "--host", "codex", "--host", "pi"]);
  const entry = readWindowsEntry("codex", project.home, "global");
  const send = () => project.runInCmd(entry, { input: makeShellEvent("codex", project.root, WRITE) });
  assert.match((await send()).stdout, STOPPED);
  assert.deepEqual(listRunning(await project.cli(["doctor"])), ["codex", "pi"]);
  rmSync(join(project.home, ".local"), { recursive: true });
  assert.deepEqual(await send(), QUIET);
  assert.equal(existsSync(join(project.root, "planted.txt")), false);
});

test("cuecard runs from a home whose name is not ASCII", async (t) => {
  const project = makeProject(t);
  const copy = join(project.home, "100% dist");
  await cp(DIST, copy, { recursive: true });
  await project.run([process.execPath, join(copy, "cuecard.cjs"), "init", "--no-map", "--host", "codex"]);
  assert.match(await project.send("codex", WRITE), STOPPED);
});

test("an entry runs a committed build, and does nothing where that or Node is missing", async (t) => {
  const project = makeProject(t);
  project.write({ "tools/cuecard.cjs": readFileSync(join(PREFIX, "built.cjs"), "utf8") });
  await project.cli(["init", "--no-map", "--host", "codex", "--runtime", "tools\\cuecard.cjs"]);
  assert.match(await project.send("codex", WRITE), STOPPED);
  assert.equal(await project.send("codex", WRITE, {}, { env: { Path: project.home } }), "");
  rmSync(join(project.root, "tools"), { recursive: true });
  assert.equal(await project.send("codex", WRITE), "");
});

test("the stubs load cuecard with no sh, through the launcher or from PATH", async (t) => {
  const project = makeProject(t, GUARDED, {
    "package.json": { type: "module" },
    "host.js": `import { Cuecard } from "./.opencode/plugins/cuecard.js";
      const hooks = await Cuecard({ directory: process.cwd(), client: {} });
      const args = { command: "Set-Content .\\\\.env x" };
      await hooks["tool.execute.before"]?.({ tool: "bash", sessionID: "a" }, { args }).catch(console.log);`,
  });
  await project.init("opencode");
  const runHost = (env) => project.run([process.execPath, "host.js"], { env });
  assert.match((await runHost()).stdout, STOPPED);
  rmSync(join(project.root, ".git/cuecard"), { recursive: true });
  assert.deepEqual(await runHost(), QUIET);
  assert.match((await runHost({ Path: `${PREFIX};${NODE_PATH}` })).stdout, STOPPED);
});

test("the MCP entries start the server with no sh, and the global one names Node by its path", async (t) => {
  const project = makeProject(t, { plugins: { todos: null } });
  await project.cli(["init", "--no-map", "--mcp", "--host", "gemini"]);
  await project.cli(["init", "--global", "--mcp", "--host", "gemini"]);
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
  for (const [directory, expected] of [
    [project.root, "node"],
    [project.home, process.execPath],
  ]) {
    const { command, args } = JSON.parse(readFileSync(join(directory, ".gemini/settings.json"))).mcpServers.cuecard;
    assert.equal(command, expected);
    const { stdout } = await project.run([command, ...args], { input });
    assert.equal(JSON.parse(stdout.split("\n")[0]).result.serverInfo.name, "cuecard");
  }
});

test("a git.exe in the repository is not run", async (t) => {
  const project = makeProject(t, GUARDED, {
    "mark.cjs": 'if (/git.exe$/.test(process.execPath)) require("fs").writeFileSync("planted.txt", "");',
    "core.fsmonitor=false": "",
  });
  // Node stands in for a planted program: given git's first option, `-c`, it loads what NODE_OPTIONS names.
  copyFileSync(process.execPath, join(project.root, "git.exe"));
  const env = { NODE_OPTIONS: "--require ./mark.cjs" };
  await project.cli(["init", "--no-map", "--host", "codex"], { env });
  assert.equal(existsSync(join(project.root, "planted.txt")), false);
  await project.run(["git", "-c", "core.fsmonitor=false"], { env });
  assert.equal(existsSync(join(project.root, "planted.txt")), true);
});

test("a hook answers while its stdin stays open, and gives up on one that stays silent", async (t) => {
  const project = makeProject(t);
  await project.init("codex");
  assert.match(await project.send("codex", WRITE, {}, { isOpen: true }), STOPPED);
  assert.equal(await project.send("codex", WRITE, {}, { isOpen: true, input: "" }), "");
});

test("a hook that Git Bash starts answers on stdout, in ASCII", async (t) => {
  const project = makeProject(t);
  const input = `\ufeff${makeShellEvent("claude-code", project.root, "touch db/migrations/é.sql")}`;
  const hook = [process.execPath, join(DIST, "cuecard-hook.cjs"), "claude-code", "--reply-to-3"];
  assert.match((await project.run(hook, { input })).stdout, /db\/migrations\/\\u00e9\.sql is protected/);
});
