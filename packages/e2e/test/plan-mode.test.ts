import { expect } from "vitest";
import { additions, expectNone, expectOnce } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const PROJECT = { config: { plugins: { "plan-mode": null } }, files: { "notes.txt": "Some notes.\n" } };
const RULE = "Plan mode is on. Investigate";
const REFUSAL = "Plan mode is on, and this would write new.txt";
const WRITE = { shell: "printf hi > new.txt" };

scenario("a shell write in plan mode is not carried out", async ({ host, setUp, start }) => {
  const project = await setUp(PROJECT);
  const session = await start(project);

  await project.cuecard("plan", "on");
  const planning = await session.prompt("Plan.", [WRITE, { shell: "cat notes.txt" }]);
  const [write, read] = additions(planning);
  expectOnce(planning, RULE);
  expectOnce(write, REFUSAL);
  expectOnce(read, "Some notes.");
  expect(project.read("new.txt")).toBeUndefined();
  expect(session.output.some((line) => line.includes("Plan mode is on in this worktree"))).toBe(host.userMessages);
  expectNone(planning, "Plan mode is on in this worktree");

  await project.cuecard("plan", "off");
  expectOnce(await session.prompt("Do it.", [WRITE]), "The user has ended plan mode.");
  expect(project.read("new.txt")).toBe("hi");
});

scenario(
  "the host's own plan mode is followed, where hooks are told of it",
  async ({ host, setUp, start, cannotRun }) => {
    const project = await setUp(PROJECT);
    const session = await start(project);
    if (host.id === "pi") {
      expect(host.planMode).toBe(false);
      return cannotRun("The host has no plan mode.");
    }
    const last = (await session.prompt("Plan.", [WRITE], { planMode: true })).at(-1);
    // Qwen Code refuses the write by itself, before any hook runs.
    const texts = host.id === "qwen-code" ? [RULE] : [RULE, REFUSAL];
    (host.planMode ? expectOnce : expectNone)(last, texts);
    expect(project.read("new.txt")).toBeUndefined();
  },
);
