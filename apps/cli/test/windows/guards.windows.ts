import assert from "node:assert/strict";
import { test } from "node:test";
import { makeProject, NODE_PATH, PREFIX, SYSTEM } from "./project.ts";

const PROTECTED = /is protected/;

async function makeGuardedProject(context) {
  const project = makeProject(context, undefined, { "db/migrations/1.sql": "", "src/a.ts": "" });
  await project.init("claude-code", "codex", "gemini");
  return project;
}

test("a command is read in the shell that its host runs it in", async (t) => {
  const project = await makeGuardedProject(t);
  assert.match(await project.send("claude-code", "echo x > .env", { tool_name: "PowerShell" }), PROTECTED);
  assert.match(await project.send("codex", "Set-Content .\\.env x"), PROTECTED);
  assert.match(await project.send("codex", "rm db\\migrations\\1.sql"), PROTECTED);
  assert.match(await project.send("gemini", "Remove-Item -Recurse db\\migrations"), /protected/);
  assert.doesNotMatch(await project.send("codex", "Set-Content src\\a.ts x"), PROTECTED);
});

test("Git Bash's paths, and names that end in a dot, are the files that Windows takes them for", async (t) => {
  const project = await makeGuardedProject(t);
  const root = `/${project.root[0].toLowerCase()}${project.root.slice(2).replaceAll("\\", "/")}`;
  const writeTo = (path) => project.send("claude-code", "", { tool_name: "Write", tool_input: { file_path: path } });
  assert.match(await project.send("claude-code", `echo x > "${root}/.env"`), PROTECTED);
  assert.match(await project.send("claude-code", `cd "${root}/db" && touch migrations/2.sql`), PROTECTED);
  assert.doesNotMatch(await project.send("claude-code", `echo x > "${root}/src/a.ts"`), PROTECTED);
  assert.match(await writeTo(`${root}/.env`), PROTECTED);
  assert.match(await writeTo("db\\migrations.\\1.sql"), PROTECTED);
  assert.match(await project.send("codex", "rm db\\migrations.\\1.sql"), PROTECTED);
});

for (const [what, Path, start] of [
  ["cuecard", `${PREFIX};${NODE_PATH}`, /^cuecard\.cmd /],
  ["only Node", NODE_PATH, /^node \w:\//],
  ["neither", SYSTEM, /^\w:\/.*node\.exe \w:\//],
]) {
  test(`with ${what} on PATH, the command in a refusal runs for the user and not for the agent`, async (t) => {
    const project = await makeGuardedProject(t);
    const env = { Path };
    const refusal = JSON.parse(await project.send("codex", "echo x > .env", {}, { env }));
    const [, command] = /they run: (.*)/.exec(refusal.hookSpecificOutput.permissionDecisionReason);
    assert.match(command, start);
    const { stdout, stderr } = await project.runInCmd(`"${command}"`, { env, windowsVerbatimArguments: true });
    assert.match(stdout, /For ten minutes/, command + stderr);
    assert.doesNotMatch(await project.send("codex", "echo x > .env"), PROTECTED);
    assert.match(await project.send("codex", command), /"deny"/);
    assert.match(await project.send("claude-code", command), /"(deny|ask)"/);
  });
}
