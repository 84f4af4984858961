import { join, resolve } from "node:path";
import { expect } from "vitest";
import { CLI, projectAt } from "./support/project.ts";
import { additions, countIn, expectNone, expectOnce } from "./support/requests.ts";
import { scenario } from "./support/scenario.ts";

const BILLING = "A refund never exceeds the charge.";
const LOGIN = "A session ends after an hour.";
const REFUSAL = "Read the governing spec, then repeat this call";
const NOTE = "# Spec of file";
const OBJECTION = "its spec was neither read nor updated";

const projectWith = (options) => ({
  config: { plugins: { "spec-pointer": options } },
  files: {
    ".spec/billing/spec.md": `---\ntitle: Billing\ncode: pay\n---\n${BILLING}\n`,
    ".spec/login/spec.md": `---\ntitle: Login\ncode: auth\n---\n${LOGIN}\n`,
    "pay/a.ts": "export const fee = 1;\n",
    "auth/c.ts": "export const ttl = 1;\n",
  },
});

const pointerIn = (root) => `Read it live: ${join(root, ".spec/billing/spec.md")}`;

scenario("a spec is pointed at, gates one read, and is noted once a file", async ({ setUp, start }) => {
  const project = await setUp(projectWith(null));
  const session = await start(project);
  const requests = await session.prompt("Raise the fee as [[billing]] says; ignore [[nothing]].", [
    { read: "pay/a.ts" },
    { read: "pay/a.ts" },
    { edit: "pay/a.ts", old: "fee = 1", new: "fee = 2" },
    { edit: "pay/a.ts", old: "fee = 2", new: "fee = 3" },
    { read: "auth/c.ts" },
    { read: ".spec/billing/spec.md" },
  ]);
  const [refused, retried, edited, , other, spec] = additions(requests);
  expectOnce(requests, pointerIn(project.root));
  expectOnce([refused, requests.at(-1)], REFUSAL);
  expectNone(refused, "export const fee");
  expectOnce(retried, "export const fee = 1;");
  expectOnce([edited, requests.at(-1)], NOTE);
  expectOnce(other, ["export const ttl", "auth/c.ts is governed by login"]);
  expect(project.read("pay/a.ts")).toContain("fee = 3");
  expectNone(requests.slice(0, -1), BILLING);
  expectOnce(spec, BILLING);

  await session.compact();
  expectOnce(await session.prompt("Go on."), pointerIn(project.root));
  expectNone(session.requests, [LOGIN, OBJECTION]);
});

scenario("the stop gate sends the agent back, once", async ({ host, setUp, start }) => {
  expect(host.stop).toBe(true);
  const session = await start(await setUp(projectWith({ gate: "off", stop: "block" })));
  const write = { write: "pay/b.ts", content: "export {};\n" };
  const requests = await session.prompt("Add a file.", [write, "stop", "stop"]);
  expect(requests.map((request) => countIn(request, OBJECTION) > 0)).toEqual([false, false, true]);
  expect(await session.prompt("Go on.")).toHaveLength(1);
  expectNone(session.requests, BILLING);
});

scenario("an agent dispatches work to a worktree, where the child learns of its parent", async ({ setUp, start }) => {
  const parent = await setUp(projectWith(null));
  const dispatch = { shell: `node ${CLI} dispatch "Add refunds to [[billing]]" --print --json > ../dispatched.json` };
  await (await start(parent)).prompt("Hand this on.", [dispatch]);
  const { worktree, branch, prompt } = JSON.parse(parent.read("../dispatched.json"));
  const child = projectAt(resolve(parent.root, worktree), parent.home);
  expect((await child.git("branch", "--show-current")).trim()).toBe(branch);

  const lines = [pointerIn(child.root), `This work was started from the worktree ${parent.root} (branch main).`];
  const session = await start(child, { env: { CUECARD_PARENT: parent.root } });
  expectOnce({ text: prompt }, lines);
  // As another launcher would: the variable and the bare prompt.
  expectOnce(await session.prompt("Add refunds to [[billing]]"), lines);
});
