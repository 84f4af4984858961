import { setTimeout } from "node:timers/promises";
import { createProject } from "@cuecard/testkit";
import { describe, expect, it } from "vitest";
import plugin from "../src/index.ts";
import { BASE, PROPOSAL, requirement, section, spec } from "./support/corpus.ts";
import { createSandbox, under } from "./support/sandbox.ts";
import { storeFiles } from "./support/stores.ts";

const REFUNDS = "openspec/changes/add-refunds";
const GIFTS = "openspec/changes/gifts";
const MAIN = "openspec/specs/pay/spec.md";
const DELTA = `${REFUNDS}/specs/pay/spec.md`;
const ADDED = section("ADDED", requirement("N"));
const ONE = {
  [MAIN]: BASE,
  [DELTA]: ADDED,
  ...under(REFUNDS, { "proposal.md": PROPOSAL, "tasks.md": "- [x] 1.1 Table\n- [ ] 1.2 Handler\n" }),
};
const TWO = { ...ONE, [`${GIFTS}/proposal.md`]: PROPOSAL };

async function converse(files, options = null, env = {}) {
  const project = await createProject({
    files,
    plugins: [plugin],
    config: { plugins: { openspec: options } },
    git: false,
    env,
  });
  const agent = project.converse();
  return { project, agent, start: await agent.start() };
}

const contents = (turn) => turn.blocks.map(({ content }) => content);

describe("the block", () => {
  it.each([
    ["no openspec/", { "a.ts": "" }],
    ["no active change", { [MAIN]: BASE, "openspec/changes/archive/old/tasks.md": "- [ ] a" }],
  ])("is absent with %s", async (_, files) => {
    const { agent, start } = await converse(files);
    expect([start.context, (await agent.prompt("old")).context]).toEqual(["", ""]);
  });

  it("follows the only change from its next task to the archive", async () => {
    const { project, agent, start } = await converse(ONE);
    const reading = `Read in ${project.root}/${REFUNDS}/: proposal.md, specs/pay/spec.md, tasks.md`;
    expect(contents(start)).toEqual([`add-refunds: 1 of 2 tasks done. Next: 1.2 Handler\n${reading}`]);
    expect((await agent.prompt("Go on with add-refunds")).context).toBe("");
    expect(contents(await agent.write(`${REFUNDS}/tasks.md`, "- [x] a\n- [x] b\n"))).toEqual([
      `add-refunds: 2 of 2 tasks done. It is ready to archive (\`cuecard openspec archive add-refunds\`).\n${reading}`,
    ]);
    await project.run(["openspec"], { argv: ["archive", "add-refunds", "--yes"] });
    expect((await agent.prompt("Thanks")).blocks).toMatchObject([{ id: "change", change: "withdrawn" }]);
  });

  it.each(["openspec", "cuecard openspec", "npx -y @fission-ai/openspec@latest", "node_modules/.bin/openspec"])(
    "follows what %s does in the shell, in the same turn",
    async (program) => {
      const { project, agent } = await converse(TWO);
      const shell = (words) =>
        agent.shell(`${program} ${words}`, () => project.run(["openspec"], { argv: words.split(" ") }));
      expect(contents(await shell("status --change=gifts"))).toEqual([expect.stringMatching(/^gifts:/)]);
      expect(contents(await shell("new change bulk"))).toEqual([expect.stringMatching(/^bulk: 0 of 4/)]);
      expect((await shell("show gifts")).context).toBe("");
      expect(contents(await shell("archive bulk -y"))).toEqual([expect.stringMatching(/^2 changes are open/)]);
      await shell("archive gifts -y");
      expect((await shell("archive add-refunds -y")).blocks).toMatchObject([{ id: "change", change: "withdrawn" }]);
    },
  );

  it("shows an edit from outside the conversation at the next call, whatever that call is", async () => {
    const { project, agent } = await converse(ONE);
    const afterEditing = async (files) => {
      // Files this old are served from memory.
      await setTimeout(50);
      expect((await agent.shell("npm test")).context).toBe("");
      project.write(files);
      return (await agent.shell("npm test")).context;
    };
    expect(await afterEditing({ [`${REFUNDS}/tasks.md`]: "- [ ] Anew\n" })).toContain("Next: Anew");
    expect(await afterEditing({ [`${REFUNDS}/specs/pay/more.md`]: "" })).toContain("specs/pay/more.md");
    expect(await afterEditing({ "openspec/config.yaml": "schema: spec-driven\n" })).toBe("");
    expect(await afterEditing({ "openspec/config.yaml": "schema: spec-drivel\n" })).toContain("named spec-drivel");
  });

  it("is one line for a finished change, until somebody names it", async () => {
    const { agent, start } = await converse({ ...ONE, [`${REFUNDS}/tasks.md`]: "- [x] a\n" });
    const line = "add-refunds: 1 of 1 tasks done. It is ready to archive (`cuecard openspec archive add-refunds`).";
    expect(contents(start)).toEqual([line]);
    expect((await agent.read(`${REFUNDS}/proposal.md`)).context).toBe("");
    expect((await agent.prompt("Review add-refunds")).context).toContain(`${line}\nRead in `);
  });

  it("reaches a subagent only once the conversation has chosen the change", async () => {
    const { agent } = await converse(ONE);
    expect((await agent.subagent().start()).context).toBe("");
    await agent.prompt("Go on with add-refunds");
    expect((await agent.subagent().start()).context).toContain("Next: 1.2 Handler");
  });

  it("is one line for several changes, until a prompt names one", async () => {
    const { project, agent, start } = await converse(TWO);
    expect(contents(start)).toEqual([`2 changes are open in ${project.root}/openspec/changes: add-refunds, gifts.`]);
    expect((await agent.prompt("Think of gifts-for-all and regifts")).context).toBe("");
    expect((await agent.send({ kind: "prompt", prompt: "gifts", typed: false })).context).toBe("");
    const named = contents(await agent.prompt("Do Gifts, before add-refunds."));
    expect(named).toEqual([
      `gifts: 1 of 4 artifacts written. Next: write specs/**/*.md (\`cuecard openspec instructions specs --change gifts\`).\nRead in ${project.root}/${GIFTS}/: proposal.md`,
    ]);
    expect(contents(await agent.compact())).toEqual(named);
    expect(contents(await project.converse().start())).toEqual(contents(start));
  });

  it("goes to a change that is touched, but reading does not displace one that was written to", async () => {
    const { agent } = await converse(TWO);
    expect(contents(await agent.read(`${GIFTS}/proposal.md`))).toEqual([expect.stringMatching(/^gifts:/)]);
    expect(contents(await agent.write(`${REFUNDS}/design.md`, "x"))).toEqual([expect.stringMatching(/^add-refunds:/)]);
    expect((await agent.read(`${GIFTS}/proposal.md`)).context).toBe("");
  });

  it("finds a touched change in a package of a monorepo", async () => {
    const { agent, start } = await converse(under("packages/shop", ONE));
    expect(start.context).toBe("");
    expect((await agent.read(`packages/shop/${REFUNDS}/tasks.md`)).context).toContain("Next: 1.2 Handler");
  });

  it("follows the project's own schema", async () => {
    const { start } = await converse({
      "openspec/config.yaml": "schema: own\ncontext: |\n  A shop.\n",
      "openspec/schemas/own/schema.yaml":
        "name: own\nversion: 1\nartifacts: [{id: a, generates: 'a/*.{md,txt}', description: A, template: a.md}]\napply: {requires: [a], tracks: a/todo.txt}\n",
      "openspec/changes/c/a/todo.txt": "- [ ] Ship\n",
    });
    expect(start.context).toMatch(/c: 0 of 1 tasks done. Next: Ship\n.*: a\/todo.txt/);
  });

  it("follows a pointer to a store, and checks what is written there", async () => {
    const machine = createSandbox(storeFiles({ team: ONE }));
    const { agent, start } = await converse({ "openspec/config.yaml": "store: team\n" }, null, machine.env);
    expect(start.context).toContain(`Read in ${machine.root}/team/${REFUNDS}/:`);
    expect((await agent.write(`${machine.root}/team/${DELTA}`, "")).context).toContain("does not validate");
  });

  it("says what is wrong with a change that cannot be read", async () => {
    const { start } = await converse({ ...ONE, [`${REFUNDS}/.openspec.yaml`]: "created: 2026-01-31\n" });
    expect(start.context).toContain(".openspec.yaml cannot be used: it needs a line such as `schema: spec-driven`.");
  });
});

describe("feedback at the edit", () => {
  const NO_SCENARIO = section("ADDED", requirement("N", undefined, ""));

  it("says where and why, once, and is withdrawn when the file is corrected", async () => {
    const { project, agent } = await converse(ONE);
    expect(contents(await agent.write(DELTA, NO_SCENARIO))).toEqual([
      `${project.root}/${DELTA} does not validate:\n- line 2: "N" has no scenario. Add a "#### Scenario: Name" heading with its steps below it.`,
    ]);
    expect((await agent.write(DELTA, `${NO_SCENARIO}\n`)).context).toBe("");
    expect((await agent.write(DELTA, ADDED)).blocks).toMatchObject([{ change: "withdrawn" }]);
  });

  it("goes to the subagent that wrote the file and to its parent, and to no other", async () => {
    const { agent } = await converse(ONE);
    const turns = [
      await agent.subagent().write(DELTA, NO_SCENARIO),
      await agent.prompt("Go"),
      await agent.subagent().start(),
    ];
    expect(turns.map(({ context }) => context.includes("does not validate"))).toEqual([true, true, false]);
  });

  it("is withdrawn when someone else corrects the file", async () => {
    const { project, agent } = await converse(ONE);
    await agent.write(DELTA, NO_SCENARIO);
    project.write({ [DELTA]: ADDED });
    expect((await agent.prompt("Fixed")).blocks).toMatchObject([{ change: "withdrawn" }]);
  });

  it.each([
    [
      "a main spec",
      MAIN,
      spec(requirement("A") + requirement("A")),
      'line 15: An earlier requirement is also named "A".',
    ],
    [
      "a delta that would lose a scenario",
      DELTA,
      section("MODIFIED", requirement("B")),
      'line 2: MODIFIED "B" would lose these scenarios of the main spec: "Two".',
    ],
    ["a delta in the wrong place", `${REFUNDS}/specs/pay.md`, ADDED, "A delta must be specs/<capability>/spec.md."],
  ])("covers %s", async (_, path, text, problem) => {
    const { agent } = await converse(ONE);
    expect((await agent.write(path, text)).context).toContain(problem);
  });

  it("covers a write by the shell", async () => {
    const { project, agent } = await converse(ONE);
    const turn = await agent.shell(`echo > ${DELTA}`, () => project.write({ [DELTA]: "\n" }));
    expect(turn.context).toContain("does not validate");
  });

  it.each([
    ["a warning", null, DELTA, section("ADDED", requirement("N", "It works.")), false],
    ["a warning under strict", { feedback: "strict" }, DELTA, section("ADDED", requirement("N", "It works.")), true],
    ["an error when it is off", { feedback: "off" }, DELTA, NO_SCENARIO, false],
    ["an archived delta", null, "openspec/changes/archive/old/specs/pay/spec.md", NO_SCENARIO, false],
    ["notes beside a spec", null, "openspec/specs/pay/design.md", "Notes", false],
  ])("on %s", async (_, options, path, text, isGiven) => {
    const { agent } = await converse(ONE, options);
    expect((await agent.write(path, text)).context.includes("does not validate")).toBe(isGiven);
  });
});
