import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findProgram } from "@cuecard/files";
import { describe, expect, test } from "vitest";
import { VAULT } from "./support/hooks.ts";
import { DIST, type Sandbox, sandbox } from "./support/sandbox.ts";
import { ENTRY_HOSTS, makeProtectedWrite, readWindowsEntry } from "./support/windows-entries.ts";

const pwsh = findProgram("pwsh", process.env);
const QUIET = { status: 0, stdout: "", stderr: "" };
const STOPPED = { status: 0, stdout: expect.stringContaining("vault/é.txt is protected"), stderr: "" };
const ALL_HOSTS = ENTRY_HOSTS.flatMap((host) => ["--host", host]);

const makeProject = () => sandbox({ "cuecard.yaml": { plugins: VAULT } }, { folder: "my [app] é" });

/** `init` writes this file only on Windows, where `npm run test:windows` checks it. */
function writePaths(directory: string, node = process.execPath) {
  writeFileSync(join(directory, "hook.paths"), `${node}\n${join(DIST, "cuecard-hook.cjs")}\n`);
}

/** Gives PowerShell the entry and a protected write, in the way that this host does. */
function runAs(host: string, box: Sandbox, entry: string, { root = box.root, cwd = root, env = {} } = {}) {
  const event = makeProtectedWrite(host, root);
  const eventFile = join(box.home, "event.json");
  writeFileSync(eventFile, event);
  const wrappers = {
    gemini: `${entry}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`,
    cursor: `Get-Content -LiteralPath '${eventFile}' -Raw | & { $input | ${entry} }`,
  };
  const variables = { USERPROFILE: box.home, CLAUDE_PROJECT_DIR: root, POWERSHELL_TELEMETRY_OPTOUT: "1", ...env };
  const argv = [pwsh, "-NoProfile", "-NonInteractive", "-Command", wrappers[host] ?? entry];
  return box.start(argv, { cwd, env: variables, input: host === "cursor" ? "" : event }).ended;
}

describe.skipIf(!pwsh)("in PowerShell", () => {
  test.each(ENTRY_HOSTS)("%s's entry stops a protected write, and is silent without cuecard", async (host) => {
    const box = makeProject();
    box.cli(["init", "--host", host]);
    const entry = readWindowsEntry(host, box.root);
    expect(await runAs(host, box, entry)).toEqual(QUIET);
    writePaths(join(box.root, ".git/cuecard"));
    expect(await runAs(host, box, entry)).toEqual(STOPPED);
  });

  test("Claude Code's entry works from a worktree, from another directory, and when others run it", async () => {
    const box = makeProject();
    box.cli(["init", "--host", "claude-code"]);
    writePaths(join(box.root, ".git/cuecard"), "/a/node/that/has/moved");
    box.commit();
    const root = join(box.base, "other é");
    box.git("worktree", "add", "--quiet", "--detach", root);
    const entry = readWindowsEntry("claude-code", root);
    for (const host of ["claude-code", "copilot", "cursor"]) {
      expect(await runAs(host, box, entry, { root, cwd: box.home }), host).toEqual(STOPPED);
    }
  });

  test("with no launcher an entry runs the hook from PATH, never from the project, and hides its exit code", async () => {
    const box = makeProject();
    box.cli(["init", "--host", "gemini"]);
    rmSync(join(box.root, ".git/cuecard"), { recursive: true });
    const entry = readWindowsEntry("gemini", box.root);
    const program = '#!/bin/sh\necho "$# $1"; exit 2\n';
    writeFileSync(join(box.root, "cuecard-hook"), program, { mode: 0o755 });
    expect(await runAs("gemini", box, entry)).toEqual(QUIET);
    const bin = join(box.home, "own bin");
    mkdirSync(bin);
    writeFileSync(join(bin, "cuecard-hook"), program, { mode: 0o755 });
    const env = { PATH: `${bin}:${box.env.PATH}` };
    expect(await runAs("gemini", box, entry, { env })).toEqual({ ...QUIET, stdout: "1 gemini\n" });
  });

  test("a global entry reads only the user's launcher", async () => {
    const box = makeProject();
    box.cli(["init", "--global", ...ALL_HOSTS]);
    const planted = join(box.root, ".local/state/cuecard");
    mkdirSync(planted, { recursive: true });
    writePaths(planted);
    const entry = readWindowsEntry("gemini", box.home);
    expect(await runAs("gemini", box, entry)).toEqual(QUIET);
    expect(await runAs("gemini", box, entry, { env: { USERPROFILE: "" } })).toEqual(QUIET);
    writePaths(join(box.home, ".local/state/cuecard"));
    for (const host of ENTRY_HOSTS) {
      expect(await runAs(host, box, readWindowsEntry(host, box.home, "global")), host).toEqual(STOPPED);
    }
  });

  test("the name of a built file stays a name, here and in sh", async () => {
    const box = makeProject();
    const file = "to ols/it's ‘é’ #> $(exit 3) `x` \"&%PATH%.cjs";
    box.cli(["build", "--out", "built.cjs"]);
    mkdirSync(dirname(join(box.root, file)));
    cpSync(join(box.root, "built.cjs"), join(box.root, file));
    box.cli(["init", "--runtime", file, ...ALL_HOSTS, "--host", "pi"]);
    for (const host of ["claude-code", "codex", "cursor"]) {
      expect(await runAs(host, box, readWindowsEntry(host, box.root)), host).toEqual(STOPPED);
    }
    const running = box.json("doctor").hosts.filter(({ runs }) => runs);
    expect(running.map(({ id }) => id).sort()).toEqual([...ENTRY_HOSTS, "pi"].sort());
    rmSync(join(box.root, file));
    expect(await runAs("gemini", box, readWindowsEntry("gemini", box.root))).toEqual(QUIET);
  });

  test("no entry has syntax that PowerShell 5.1 lacks", async () => {
    const box = makeProject();
    box.cli(["init", ...ALL_HOSTS]);
    box.cli(["init", "--global", ...ALL_HOSTS]);
    const entries = ENTRY_HOSTS.flatMap((host) => [
      readWindowsEntry(host, box.root),
      readWindowsEntry(host, box.home, "global"),
    ]);
    const newer = "AndAnd OrOr QuestionMark QuestionQuestion QuestionQuestionEquals QuestionDot QuestionLBracket";
    const script = `foreach ($entry in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
      $tokens = $errors = $null
      $null = [Management.Automation.Language.Parser]::ParseInput($entry, [ref]$tokens, [ref]$errors)
      $errors.Count + @($tokens | Where-Object { "$($_.Kind)" -in "${newer}".Split() }).Count
    }`;
    const input = JSON.stringify([...entries, "a && b"]);
    const { stdout } = await box.start([pwsh, "-NoProfile", "-Command", script], { input }).ended;
    expect(stdout.trim().split("\n")).toEqual([...entries.map(() => "0"), "1"]);
  });
});
