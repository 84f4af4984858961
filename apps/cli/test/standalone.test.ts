import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "./support/mcp-client.ts";
import { pluginSource, writePackage } from "./support/plugin-packages.ts";
import { type Sandbox, sandbox } from "./support/sandbox.ts";

const FILE = "tools/agent hook.cjs";
const START = { hook_event_name: "SessionStart", source: "startup" };
const shell = (command: string) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });

/** A fresh clone of a project for which the file has been built, and the hosts pointed at it. */
function builtClone(box: Sandbox, file = FILE) {
  expect(box.json("build", "--out", file).status).toEqual([]);
  box.cli(["init", "--host", "claude-code", "--mcp", "--runtime", file]);
  box.commit();
  const root = join(box.base, "clone");
  box.git("clone", "--quiet", ".", root);
  const run = (program: string, args: string[], input = "") =>
    spawnSync(program, args, { cwd: root, env: box.env, input, encoding: "utf8" });
  const entry = JSON.parse(box.read(".claude/settings.json")).hooks.SessionStart[0].hooks[0].command;
  return {
    root,
    node: (...args: string[]) => run(process.execPath, args),
    hook: (event: object, session_id = "one") =>
      JSON.parse(run("sh", ["-c", entry], JSON.stringify({ ...event, session_id, cwd: root })).stdout || "{}"),
  };
}

test("the file works in a fresh clone with nothing installed: blocks, guards, commands and tools", async () => {
  const box = sandbox({ "cuecard.yaml": "plugins:\n  todos:\n  plan-mode:\n  protected-paths:\n" });
  box.json("add", writePackage(box.base, "cuecard-plugin-jira", pluginSource("jira")).tarball, "--option", "a=1");
  const { root, node, hook } = builtClone(box);

  expect(node(FILE, "todo", "add", "Ship it").status).toBe(0);
  expect(node(FILE, "uninstall").stderr).toContain("only the everyday commands");
  const context = hook(START).hookSpecificOutput.additionalContext;
  for (const text of ["Ship it", 'From jira: {"a":1}', `node '${root}/${FILE}'`]) expect(context).toContain(text);
  expect(JSON.parse(node(FILE, "plugins", "--json").stdout).plugins.at(-1)).toMatchObject({ version: "1.2.3" });

  const decision = (command: string) => hook(shell(command)).hookSpecificOutput?.permissionDecision;
  expect(decision("echo x > .env")).toBe("ask");
  expect(decision(`echo > '${FILE}'`)).toBe("ask");
  expect(decision(`node '${FILE}' allow .env`)).toBe("deny");
  expect(decision("cd tools && node 'agent hook.cjs' plan off")).toBe("deny");
  expect(decision(`node '${FILE}' todo list`)).toBeUndefined();
  node(FILE, "allow", ".env");
  expect(decision("echo x > .env")).toBeUndefined();

  const { command, args } = JSON.parse(box.read(".mcp.json")).mcpServers.cuecard;
  const { call } = await connect([command, ...args], root, box.env);
  expect((await call("todo_list")).text).toContain("Ship it");
  expect(box.json("remove", "jira").status).toMatchObject([{ code: "runtime_outdated" }]);
});

/** Text that is in the code of one plugin, and nowhere else. */
const SIGNS = {
  todos: "Add a task to this worktree",
  "plan-mode": "Directories in which the agent may write plans",
  "protected-paths": "A pattern cannot be empty",
  "background-work": "How many running jobs the block lists",
  rules: "A glob cannot be empty",
  "spec-pointer": "spec_find",
  "project-map": "project_map_context",
  openspec: "RENAMED Requirements",
  recap: "The most tokens that a recap",
  "./p.mjs": "From third",
};

test("the file holds the code of the chosen plugins and of no other, and is the same bytes each time", () => {
  const box = sandbox({ "p.mjs": pluginSource("third") });
  const names = Object.keys(SIGNS);
  const build = (chosen: string[]) => {
    box.write({ "cuecard.yaml": { plugins: Object.fromEntries(names.map((name) => [name, chosen.includes(name)])) } });
    expect(box.cli(["build", "--out", FILE]).status).toBe(0);
    return box.read(FILE);
  };
  for (const chosen of [names.filter((_, index) => index % 2 === 0), names.filter((_, index) => index % 2 === 1)]) {
    const text = build(chosen);
    expect(names.filter((name) => text.includes(SIGNS[name]))).toEqual(chosen);
    expect(text).not.toContain(box.base);
    expect(build(chosen) === text).toBe(true);
  }
});

test.each([
  ["hook.mjs", {}],
  ["hook.js", { "package.json": { type: "module" } }],
  ["hook.js", {}],
])("%s runs, and can be required, beside %j", (file, files) => {
  const box = sandbox({ ...files, "cuecard.yaml": "plugins:\n  ./p.mjs:\n", "p.mjs": pluginSource("p") });
  const { root, node, hook } = builtClone(box, file);
  expect(hook(START).hookSpecificOutput.additionalContext).toContain("From p: {}");
  expect(node(file, "--module").stdout).toBe(join(root, file));
  expect(node("-p", `typeof require("./${file}").embed`).stdout).toBe("function\n");
});

test("a bundled plugin that prints, exits or loops costs only its own block", () => {
  const box = sandbox({
    "cuecard.yaml": "plugins:\n  ./loud.mjs:\n  ./exits.mjs:\n  ./loops.mjs:\n",
    "loud.mjs": `console.log("noise");\n${pluginSource("loud", 'observe() { process.stdout.write("noise"); },')}`,
    "exits.mjs": pluginSource("exits", "blocks({ dryRun }) { if (!dryRun) process.exit(3); return []; },"),
    "loops.mjs": pluginSource("loops", "blocks({ dryRun }) { while (!dryRun); return []; },"),
  });
  const { hookSpecificOutput, systemMessage } = builtClone(box).hook(START);
  expect(hookSpecificOutput.additionalContext).toContain("From loud");
  expect(systemMessage).toMatch(/exits failed/);
  expect(systemMessage).toMatch(/loops failed/);
});

test("without the parsers it uses the map that exists, and says when that is stale", () => {
  const box = sandbox({
    "cuecard.yaml": "plugins:\n  project-map: { location: tree }\n",
    "billing.ts": "export function chargeCard() {}\n",
  });
  box.cli(["map", "init"]);
  const { root, node, hook } = builtClone(box);
  appendFileSync(join(root, "billing.ts"), "export function refund() {}\n");
  const context = hook(START).hookSpecificOutput.additionalContext;
  expect(context).toContain("billing.ts");
  expect(context).toMatch(/stale/i);
  expect(JSON.parse(node(FILE, "map", "update", "--json").stdout).status).toMatchObject([
    { code: "map_parser_missing" },
  ]);
});

test("the personal config has no say in what the file holds", () => {
  const box = sandbox({
    "cuecard.yaml": "plugins:\n  protected-paths:\n",
    "cuecard.local.yaml": "plugins:\n  protected-paths: false\n  todos:\n",
  });
  expect(box.json("build", "--out", FILE)).toMatchObject({
    plugins: [{ name: "protected-paths" }],
    status: [{ code: "build_local_ignored", target: "plugins.todos" }],
  });
});

const READS_BESIDE = 'import { readFileSync } from "node:fs"; readFileSync(new URL("cuecard.yaml", import.meta.url));';

test.each([
  ["a plugin that is missing", null, FILE, "plugin_not_found"],
  ["a top-level await", `await 0;${pluginSource("p")}`, FILE, "build_failed"],
  ["a plugin that reads a file beside it", READS_BESIDE + pluginSource("p"), FILE, "build_failed"],
  ["to write over another file", pluginSource("p"), "p.mjs", "file_exists"],
  ["a name that Node does not run", pluginSource("p"), "hook.json", "usage"],
])("build refuses %s", (_, source, file, code) => {
  const box = sandbox({ "cuecard.yaml": "plugins:\n  ./p.mjs:\n", "p.mjs": source });
  expect(box.json("build", "--out", file).status).toMatchObject([{ code }]);
  expect(box.has(file) ? box.read(file) : source).toBe(source);
});

test("a plain init keeps the hosts on the built file, and doctor says when that is outdated or gone", () => {
  const file = "tools/it's here.cjs";
  const box = sandbox({ "cuecard.yaml": "plugins:\n  todos:\n  recap: false\n", "other.cjs": "// Mine." });
  const hosts = ["claude-code", "codex", "gemini", "opencode", "pi"].flatMap((id) => ["--host", id]);
  const findings = (...args: string[]) => box.json(...args).status.filter(({ code }) => code !== "host_untrusted");
  box.cli(["build", "--out", file]);
  expect(findings("init", "--runtime", "other.cjs")).toMatchObject([{ code: "usage" }]);
  for (const host of ["codex", "pi"]) {
    box.cli(["uninstall"]);
    box.cli(["init", "--host", host, "--runtime", file]);
    expect(box.json("init").files).toEqual([]);
  }
  box.cli(["init", ...hosts]);
  expect([findings("doctor"), findings("add", "todos"), box.has(".git/cuecard/hook")]).toEqual([[], [], false]);

  const fix = `cuecard build --out 'tools/it'\\''s here.cjs'`;
  box.write({ "cuecard.yaml": "plugins:\n  todos:\n  recap: false\n  plan-mode:\n" });
  expect(findings("doctor")).toMatchObject([{ code: "runtime_outdated", fix }]);
  box.write({ [file]: null });
  expect(findings("doctor")).toMatchObject([{ code: "host_entry_broken", fix }]);
});

test("the file runs when git has given it other line ends", () => {
  const box = sandbox({ "cuecard.yaml": "plugins:\n  protected-paths:\n" });
  box.cli(["build", "--out", FILE]);
  box.write({ [FILE]: box.read(FILE).replaceAll("\n", "\r\n") });
  const args = [FILE, "explain", "--shell", "rm .env", "--json"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: box.root, env: box.env, encoding: "utf8" });
  expect(JSON.parse(stdout).decision).toBe("ask");
  expect(box.cli(["build", "--out", FILE]).status).toBe(0);
});
