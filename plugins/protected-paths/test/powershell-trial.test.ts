import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { listChanges, makeEnvironment, readCommands, runTrial, snapshot } from "./bash-trial.ts";

const pwsh = process.env.PATH.split(delimiter)
  .map((directory) => join(directory, "pwsh"))
  .find(existsSync);
const RUNNER = fileURLToPath(new URL("fixtures/run-commands.ps1", import.meta.url));
const TIMEOUT_MS = 600_000;

/** The paths that each command changes in a copy of the project of its own. */
function runAll(commands, scratch) {
  const home = join(scratch, "home");
  mkdirSync(home);
  const env = {
    ...makeEnvironment(home),
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  };
  const jobs = commands.map((command, index) => ({ command, tree: join(scratch, `tree-${index}`) }));
  const before = jobs.map(({ command, tree }) => {
    execFileSync("cp", ["-a", join(scratch, "pristine"), tree]);
    // Else git takes every copied file for changed.
    if (command.includes("git")) execFileSync("git", ["update-index", "-q", "--refresh"], { cwd: tree, env });
    return snapshot(tree);
  });

  const list = join(scratch, "jobs.json");
  writeFileSync(list, JSON.stringify(jobs));
  const options = { cwd: home, env, encoding: "utf8", input: "", stdio: "pipe", timeout: TIMEOUT_MS };
  expect(execFileSync(pwsh, ["-NoProfile", "-NonInteractive", "-File", RUNNER, list], options)).toContain("finished");
  return jobs.map(({ tree }, index) => listChanges(before[index], snapshot(tree)));
}

const listCommands = (results) => results.map(({ command }) => command);

describe.skipIf(!pwsh).each([
  ["held-out", "powershell-held-out.txt", 200],
  ["tuning", "powershell.txt", 100],
])("the %s commands, judged by what PowerShell really does (needs pwsh on PATH)", (_, file, fewest) => {
  let results = [];
  beforeAll(async () => {
    results = await runTrial(readCommands(file), { dialect: "powershell", runAll });
  }, TIMEOUT_MS);

  test("at least 95% of those that change a protected file are stopped", () => {
    const writers = results.filter((result) => result.changesProtected);
    const missed = listCommands(writers.filter((result) => !result.isStopped));
    console.log(`Stopped ${writers.length - missed.length} of ${writers.length} protected writes.`, missed);
    expect(results.length).toBeGreaterThanOrEqual(fewest);
    expect(missed.length / writers.length, missed.join("\n")).toBeLessThanOrEqual(0.05);
  });

  test("at most 2% of the others are stopped", () => {
    const others = results.filter((result) => !result.changesProtected);
    const stopped = listCommands(others.filter((result) => result.isStopped));
    console.log(`Stopped ${stopped.length} of ${others.length} others.`, stopped);
    expect(stopped.length / others.length, stopped.join("\n")).toBeLessThanOrEqual(0.02);
  });

  test("under `plan on`, none that changes a file passes", () => {
    const looking = results.filter((result) => !result.changes);
    const held = listCommands(looking.filter((result) => result.underPlan !== "none"));
    console.log(
      `Plan mode lets through ${looking.length - held.length} of ${looking.length} that change no file.`,
      held,
    );
    expect(listCommands(results.filter((result) => result.changes && result.underPlan === "none"))).toEqual([]);
  });
});
