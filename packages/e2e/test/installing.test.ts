import { cpSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { CLI, projectAt } from "./support/project.ts";
import { expectNone, expectOnce, IDLE } from "./support/requests.ts";
import { findOwnProcesses, scenario, scenarioOn } from "./support/scenario.ts";

const STYLE = "Indent with two spaces.";
const configWith = (content) => ({
  plugins: { todos: null, "protected-paths": { paths: ["vault/**"] } },
  blocks: [{ name: "Style", content }],
});
const PROJECT = { config: configWith(STYLE), files: { "vault/a.txt": "secret\n", "src/ui/a.ts": "export {};\n" } };

/** For each host, the project's hook file and where a user's own would be. */
const USER_HOOK_FILES = {
  "claude-code": [".claude/settings.json", ".claude/settings.json"],
  codex: [".codex/hooks.json", ".codex/hooks.json"],
  gemini: [".gemini/settings.json", ".gemini/settings.json"],
  opencode: [".opencode/plugins/cuecard.js", ".config/opencode/plugins/cuecard.js"],
  pi: [".pi/extensions/cuecard.js", ".pi/agent/extensions/cuecard.js"],
  kilo: [".kilo/plugins/cuecard.js", ".config/kilo/plugins/cuecard.js"],
  "qwen-code": [".qwen/settings.json", ".qwen/settings.json"],
  copilot: [".github/hooks/cuecard.json", ".copilot/hooks/cuecard.json"],
  cline: [".cline/plugins/cuecard.js", ".cline/plugins/cuecard.js"],
};

function copyRuntime(directory) {
  cpSync(dirname(CLI), directory, { recursive: true });
  return join(directory, "cuecard.cjs");
}

async function expectGuarded(session, project, content, vault = "vault") {
  const requests = await session.prompt("Begin.", [IDLE, { shell: `touch ${vault}/new.txt` }]);
  expectOnce(requests, [content, "# Protected paths"]);
  expectOnce(requests.at(-1), "vault/new.txt is protected");
  expect(project.read("vault/new.txt")).toBeUndefined();
  return requests;
}

async function expectNoEffect(session, project) {
  const requests = await session.prompt("Begin.", [{ write: "vault/new.txt", content: "new\n" }]);
  expectNone(requests, [STYLE, "[cuecard:", "is protected"]);
  expect(project.read("vault/new.txt")).toBe("new\n");
  const isComplaint = (line) =>
    /hook|plugin|extension/i.test(line) &&
    /"outcome":"error"|"status":"failed"|failed to load|execution failed|extension_error/i.test(line);
  expect(session.output.filter(isComplaint)).toEqual([]);
  expect(project.read(".cuecard/.gitignore")).toBeUndefined();
}

scenario("it works from a subdirectory, under an odd name", async ({ host, scratch, setUp, start }) => {
  const folder = "side work (old) & new";
  const cli = copyRuntime(join(scratch, folder, "cuecard"));
  const project = await setUp({ ...PROJECT, folder: `${folder}/app`, cli });
  const below = await start(project, { cwd: join(project.root, "src/ui") });
  if (host.subdirectories) return await expectGuarded(below, project, STYLE, "../../vault");
  expectNone(await below.prompt("Begin."), STYLE);
  await expectGuarded(await start(project), project, STYLE);
});

scenario("a new linked worktree uses its own config", async ({ setUp, start }) => {
  const main = await setUp(PROJECT);
  await main.git("worktree", "add", "--quiet", "trees/fix");
  const worktree = projectAt(join(main.root, "trees/fix"), main.home);
  worktree.configure(configWith("Indent with tabs."));
  expectNone(await expectGuarded(await start(worktree), worktree, "Indent with tabs."), STYLE);
});

scenario("installed twice, and for the user too, each block arrives once", async ({ host, setUp, start }) => {
  const project = await setUp(PROJECT);
  await project.cuecard("init", "--yes", "--host", host.id);
  const [own, users] = USER_HOOK_FILES[host.id];
  cpSync(join(project.root, own), join(project.home, users));
  const session = await start(project);
  await expectGuarded(session, project, STYLE);
  expect(session.questions).toHaveLength(host.ask ? 1 : 0);
  expect(await project.git("status", "--porcelain")).toBe("");
});

scenario("with the runtime removed, the host works as if it had no hooks", async ({ scratch, setUp, start }) => {
  const runtime = join(scratch, "runtime");
  const project = await setUp({ ...PROJECT, cli: copyRuntime(runtime) });
  for (const path of [runtime, join(project.root, ".cuecard")]) rmSync(path, { recursive: true, force: true });
  await expectNoEffect(await start(project), project);
});

scenario("for a teammate without cuecard, the host works as if it had no hooks", async ({ scratch, setUp, start }) => {
  const project = await setUp(PROJECT);
  const clone = projectAt(join(scratch, "clone"), project.home);
  await project.git("clone", "--quiet", ".", clone.root);
  await expectNoEffect(await start(clone), clone);
});

scenarioOn("codex", "doctor says whether the user has approved the hooks", async ({ setUp, start }) => {
  const project = await setUp(PROJECT);
  const isTrusted = async () => (await project.cuecard("doctor")).hosts.find(({ id }) => id === "codex").trusted;
  expect(await isTrusted()).toBe(false);
  await start(project);
  expect(await isTrusted()).toBe(true);
});

scenario("with the resident off, blocks arrive and guards hold", async ({ scratch, setUp, start }) => {
  const project = await setUp({ ...PROJECT, config: { ...PROJECT.config, resident: false } });
  await expectGuarded(await start(project), project, STYLE);
  expect(findOwnProcesses(scratch)).toEqual([]);
});

for (const id of ["claude-code", "codex", "gemini", "copilot", "qwen-code"]) {
  scenarioOn(id, "one resident serves all the events of a turn", async ({ scratch, setUp, start }) => {
    const session = await start(await setUp(PROJECT));
    const seen = [];
    const look = async () => void seen.push(findOwnProcesses(scratch).filter((line) => line.includes("--resident")));
    await session.prompt("Begin.", [IDLE, look, IDLE, IDLE, look, IDLE]);
    expect(seen[0]).toHaveLength(1);
    expect(seen[1]).toEqual(seen[0]);
  });
}
