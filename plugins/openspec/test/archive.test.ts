import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { createProject } from "@cuecard/testkit";
import { afterEach, describe, expect, it, vi } from "vitest";
import plugin from "../src/index.ts";
import { BASE, requirement, scenario, section, spec } from "./support/corpus.ts";
import { createSandbox } from "./support/sandbox.ts";

const MAIN = "openspec/specs/pay/spec.md";
const LOCK = "openspec/.archive.lock";
/** From another space of process ids, so that only the lock's age shows that its owner is dead. */
const SANDBOXED_OWNER = "2 1 x";
const ADDED = section("ADDED", requirement("N"));
const delta = (change, id = "pay") => `openspec/changes/${change}/specs/${id}/spec.md`;

/** A change that edits one spec, creates another and deletes a third. */
const THREE_SPECS = {
  [MAIN]: BASE,
  "openspec/specs/old/spec.md": spec(requirement("A")),
  "openspec/changes/archive": {},
  "openspec/changes/c/.openspec.yaml": "schema: spec-driven\nretire_capabilities: true\n",
  [delta("c")]: ADDED,
  [delta("c", "area/new")]: ADDED,
  [delta("c", "old")]: section("REMOVED", "### Requirement: A\n"),
};

/** Calls `before` ahead of every rename, each of which makes one step of an archive visible. */
function beforeEachRename(before) {
  const rename = fs.renameSync;
  vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    before();
    rename(from, to);
  });
  syncBuiltinESMExports();
}

function restoreRename() {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
}
afterEach(restoreRename);

/** A sandbox for each state that a kill could leave: a copy of the disk ahead of each rename. */
async function statesAfterKills() {
  const sandbox = createSandbox(THREE_SPECS);
  const states = [];
  beforeEachRename(() => {
    states.push(createSandbox());
    fs.cpSync(join(sandbox.root, "openspec"), join(states.at(-1).root, "openspec"), { recursive: true });
    states.at(-1).write({ [LOCK]: SANDBOXED_OWNER });
  });
  expect((await sandbox.json("archive c -y")).exitCode).toBe(0);
  restoreRename();
  return states;
}

describe("archive is all or nothing", () => {
  it.each([1, 2, 3, 4])("when step %i fails", async (step) => {
    const sandbox = createSandbox(THREE_SPECS);
    const before = sandbox.tree();
    let count = 0;
    beforeEachRename(() => {
      if (++count === step) throw new Error("No space left on device");
    });
    expect(await sandbox.failure("archive c -y")).toBe("archive_error");
    expect(sandbox.tree()).toEqual(before);
  });

  it("when it is killed: the next command undoes it", async () => {
    const before = createSandbox(THREE_SPECS).tree();
    const [unjournalled, ...states] = await statesAfterKills();
    expect(states).toHaveLength(3);
    expect(states.at(-1).read(MAIN)).not.toBe(BASE);
    for (const state of states) {
      expect((await state.run("list")).status).toMatchObject([{ code: "archive_rolled_back" }]);
      expect(state.tree()).toEqual(before);
    }
    expect((await unjournalled.run("list")).status).toEqual([]);
    expect(unjournalled.tree()).toEqual(before);
  });

  describe("when it is killed in the agent's shell", () => {
    async function kill(lock) {
      const project = await createProject({ plugins: [plugin], git: false });
      const killed = join((await statesAfterKills()).at(-1).root, "openspec");
      const agent = project.converse();
      await agent.start();
      const turn = await agent.shell("cuecard openspec archive c -y", () => {
        fs.cpSync(killed, join(project.root, "openspec"), { recursive: true });
        project.write({ [LOCK]: lock });
      });
      return { project, agent, turn };
    }

    it("the hook after that call undoes it, and tells the user", async () => {
      const { project, turn } = await kill(null);
      expect(turn.messages.join()).toContain("Archiving c was interrupted");
      expect(project.read(MAIN)).toBe(BASE);
    });

    it("in a sandbox, hooks go on without waiting, and undo it once the lock is old", async () => {
      const { project, agent, turn } = await kill(SANDBOXED_OWNER);
      expect([turn.messages, turn.blocks]).toMatchObject([[], [{ id: "change" }]]);
      expect(project.read(MAIN)).not.toBe(BASE);
      const earlier = new Date(Date.now() - 16_000);
      fs.utimesSync(join(project.root, LOCK), earlier, earlier);
      expect((await agent.prompt("Go on")).messages.join()).toContain("Archiving c was interrupted");
      expect(project.read(MAIN)).toBe(BASE);
    });
  });

  it("undoing a killed archive keeps a spec that was edited since", async () => {
    const state = (await statesAfterKills()).at(-1);
    state.write({ [MAIN]: "edited" });
    expect((await state.run("list")).status[0].message).toContain("edited since: pay");
    expect(state.read(MAIN)).toBe("edited");
  });

  it("an archive killed after it moved the change stays done", async () => {
    const state = (await statesAfterKills()).at(-1);
    const { archivedAs } = JSON.parse(state.read("openspec/.archive-journal.json"));
    fs.renameSync(join(state.root, "openspec/changes/c"), join(state.root, "openspec/changes/archive", archivedAs));
    expect((await state.run("list")).status).toEqual([]);
    expect(state.read(MAIN)).toContain("Requirement: N");
    expect(state.exists("openspec/.archive-journal.json")).toBe(false);
  });

  it("a journal cannot write outside the specs", async () => {
    const journal = { version: 1, change: "c", archivedAs: "c", edits: [{ id: "../../out", before: "eA==" }] };
    const sandbox = createSandbox({ ...THREE_SPECS, "openspec/.archive-journal.json": JSON.stringify(journal) });
    expect(await sandbox.failure("list")).toBe("archive_error");
    expect(sandbox.exists("out")).toBe(false);
  });

  it("when a spec links out of the project", async () => {
    const sandbox = createSandbox({ ...THREE_SPECS, "out/spec.md": BASE, "openspec/specs/pay": { linkTo: "out" } });
    const before = sandbox.tree();
    expect(await sandbox.failure("archive c -y")).toBe("archive_spec_update_failed");
    expect(sandbox.tree()).toEqual(before);
  });
});

describe("archive never drops a scenario silently", () => {
  const modify = (scenarios) => section("MODIFIED", requirement("Refund window", "It SHALL differ.", scenarios));
  const main = (scenarios) => spec(requirement("Refund window", undefined, scenarios));
  const [one, two] = [scenario("One"), scenario("Two")];

  it("of two changes to one requirement, the second is refused", async () => {
    const sandbox = createSandbox({
      [MAIN]: main(one),
      [delta("gift")]: modify(one + scenario("Gift card")),
      [delta("bulk")]: modify(one + scenario("Bulk order")),
    });
    expect((await sandbox.json("archive gift -y")).exitCode).toBe(0);
    const before = sandbox.tree();
    for (const words of ["archive bulk -y", "archive bulk -y --no-validate"]) {
      const { document, exitCode } = await sandbox.json(words);
      expect(exitCode).toBe(1);
      expect(document.status).toMatchObject([
        { code: "archive_spec_update_failed", message: expect.stringContaining('"Gift card"') },
      ]);
    }
    expect(sandbox.tree()).toEqual(before);
  });

  it.each([
    ["emptied of its steps", one + two, modify(`${one}#### Scenario: Two\n`)],
    ["at a deeper level", `${one}#${two}`, modify(one)],
    ["commented out", `${one}<!--\n${two}-->\n`, modify(one)],
    ["under no requirement", one, section("ADDED", `### Forgot the word\n${two}\n${requirement("N")}`)],
  ])("one that is %s is named in a warning", async (_, scenarios, text) => {
    const sandbox = createSandbox({ [MAIN]: main(scenarios), [delta("c")]: text });
    expect((await sandbox.json("archive c -y")).document.archive.warnings).toEqual([expect.stringContaining("Two")]);
  });
});

describe("on a terminal", () => {
  it.each([
    ["yes archives", async () => true, 0],
    ["no changes nothing", async () => false, 1],
    ["a cancelled question exits 130", () => Promise.reject(new Error("Cancelled")), 130],
  ])("%s", async (_, confirm, exitCode) => {
    const sandbox = createSandbox(THREE_SPECS);
    expect((await sandbox.run("archive c", { confirm })).exitCode).toBe(exitCode);
    expect(sandbox.exists("openspec/changes/c")).toBe(exitCode !== 0);
  });

  it("a spec edited while the question is open keeps the edit", async () => {
    const sandbox = createSandbox(THREE_SPECS);
    const confirm = async () => {
      sandbox.write({ [MAIN]: BASE + requirement("Meanwhile") });
      return true;
    };
    await sandbox.run("archive c", { confirm });
    expect(sandbox.read(MAIN)).toMatch(/Requirement: Meanwhile.*Requirement: N/s);
  });
});
