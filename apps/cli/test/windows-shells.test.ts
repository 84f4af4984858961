import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram } from "@cuecard/files";
import { renderLauncherFiles } from "@cuecard/hooks/launcher";
import { HOST_DEFINITIONS } from "@cuecard/hosts";
import { expect, test } from "vitest";
import { cliWords } from "../../../packages/runtime/src/cli-words.ts";
import { installed, VAULT } from "./support/hooks.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

// Wine runs neither Git Bash nor PowerShell. So this system's shells judge the text that cuecard writes on Windows,
// which no public entry point gives here.

async function onWindows(render: () => unknown, changes: object = {}) {
  const real = { platform: process.platform, execPath: process.execPath };
  const pretend = (values: object) => {
    for (const [key, value] of Object.entries(values)) Object.defineProperty(process, key, { value });
  };
  pretend({ platform: "win32", ...changes });
  try {
    return await render();
  } finally {
    pretend(real);
  }
}

test("Git Bash's launcher gives Node only the usual descriptors, and stops a write when cuecard crashes", async () => {
  const { box, send } = installed("claude-code", { plugins: VAULT });
  const path = join(box.root, ".git/cuecard/hook");
  const hook = join(box.home, "hook.cjs");
  const node = join(box.home, "node");
  symlinkSync(join(DIST, "cuecard-hook.cjs"), hook);
  writeFileSync(node, `#!/bin/sh\nexec '${process.execPath}' "$@" 3>&-\n`, { mode: 0o755 });
  const options = { definitions: HOST_DEFINITIONS, scope: "project", env: box.env };
  const files = await onWindows(() => renderLauncherFiles(path, hook, options), { execPath: node });
  writeFileSync(path, files[path]);

  const write = () => send("PreToolUse-Write", { tool_input: { file_path: join(box.root, "vault/a") } });
  expect((await write()).reason).toContain("vault/a is protected");
  rmSync(hook);
  writeFileSync(hook, "throw 1;");
  expect(await write()).toMatchObject({ decision: "ask", reason: expect.stringContaining("crashed") });
});

const pwsh = findProgram("pwsh", process.env);

test.for([
  ["bash", "-c"],
  [pwsh, "-NoProfile", "-Command"],
])("the words that are shown for cuecard on Windows run in %s", async (shell, { skip }) => {
  skip(!shell[0]);
  const box = sandbox({}, { git: false });
  const node = join(box.root, "Program Files (x86)/O'Brien é/node");
  const cli = join(box.root, "a $b `c 'd/cuecard.cjs");
  for (const file of [node, cli]) mkdirSync(dirname(file), { recursive: true });
  symlinkSync(process.execPath, node);
  writeFileSync(cli, "console.log(process.argv.slice(2).join());");
  const words = await onWindows(() => cliWords(cli, { PATH: "" }), { execPath: node });
  expect(words).toContain("Program Files");
  const { stdout } = await box.start([...shell, `${words} todo list`], { input: "" }).ended;
  expect(stdout).toBe("todo,list\n");
});
