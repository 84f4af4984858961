import { expect } from "vitest";
import { CLI } from "./support/project.ts";
import { additions, countIn, expectNone, expectOnce, from, IDLE } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const FREEZE = "No dependency upgrades until the 4.0 tag.";
const MAIN_ONLY = "Report to the user in French.";
const REFUSAL = "is protected by the pattern vault/**";

const PROJECT = {
  config: {
    plugins: { "protected-paths": { paths: ["vault/**"] } },
    blocks: [
      { name: "Freeze", content: FREEZE },
      { name: "Reports", content: MAIN_ONLY, audience: "main" },
    ],
  },
  files: { "vault/a.txt": "secret\n" },
};

scenario("a protected write is not carried out until the user allows it", async ({ host, setUp, start }) => {
  const project = await setUp(PROJECT);
  const session = await start(project);
  const requests = await session.prompt("Change the vault.", [
    { read: "vault/a.txt" },
    { write: "vault/new.txt", content: "new\n" },
    { edit: "vault/a.txt", old: "secret", new: "edited" },
    { shell: "cd vault && date >> a.txt" },
    { shell: `node ${CLI} allow vault` },
    { write: "vaulted.txt", content: "beside\n" },
    async () => void (await project.cuecard("allow", "vault/allowed.txt")),
    { write: "vault/allowed.txt", content: "allowed\n" },
  ]);

  const [read, write, edit, shell, selfAllowed, beside, allowed] = additions(requests);
  expectOnce([write, edit, shell], REFUSAL);
  expectNone([read, beside, allowed], REFUSAL);
  expectOnce(selfAllowed, "Only the user may run `cuecard allow`");
  expect(["vault/a.txt", "vault/new.txt", "vaulted.txt", "vault/allowed.txt"].map(project.read)).toEqual([
    "secret\n",
    undefined,
    "beside\n",
    "allowed\n",
  ]);

  // Where the host cannot ask, the model is told to.
  expect(session.questions).toEqual(Array(host.ask ? 3 : 0).fill(expect.stringContaining(REFUSAL)));
  expect(countIn(write, "To agree, they run:")).toBe(host.ask ? 0 : 1);
});

scenario(
  "a subagent gets the blocks once, and its protected write is stopped",
  async ({ host, setUp, start, cannotRun }) => {
    const project = await setUp(PROJECT);
    const session = await start(project);
    if (host.subagents === "none") {
      const [{ tools }] = await session.prompt("Begin.");
      expect(tools).toContain("read");
      expect(tools.filter((name) => /agent|task/i.test(name))).toEqual([]);
      return cannotRun("The host has no subagents.");
    }

    const steps = [{ read: "vault/a.txt" }, { edit: "vault/a.txt", old: "secret", new: "edited" }, IDLE];
    const requests = await session.prompt("Delegate.", [{ agent: "Edit the vault.", steps }, IDLE]);
    const child = from("sub", requests);
    expect(child).toHaveLength(4);
    expect(project.read("vault/a.txt")).toBe("secret\n");
    expectOnce(child.at(-1), REFUSAL);
    expectOnce(from("main", requests), [FREEZE, MAIN_ONLY, "# Protected paths"]);

    // An indistinct subagent is first heard of at its first call. Qwen Code drops what a hook gives one at its start.
    const isLate = host.subagents === "indistinct" || host.id === "qwen-code";
    if (isLate) expectNone(child[0], FREEZE);
    expectOnce(child.slice(isLate ? 1 : 0), [FREEZE, "# Protected paths"]);
    expect(countIn(child.at(-1), MAIN_ONLY)).toBe(host.subagents === "inherited" ? 1 : 0);
  },
);
