import { renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BILLING, BODY, LOGIN, shop, spec, texts } from "./shop.ts";

const SILENT = { decision: "none", context: "" };

describe("spec pointer", () => {
  const line = (project, id, path) => `Spec ${id} is ground truth for this task. Read it live: ${project.root}/${path}`;

  test("[[id]] brings one line with the path, which returns after a compaction", async () => {
    const project = await shop();
    const agent = project.converse();
    expect(await agent.start()).toMatchObject(SILENT);
    expect(texts(await agent.prompt("Fix [[billing]], see [[billing|this]]"))).toEqual([
      line(project, "billing", BILLING),
    ]);
    expect(await agent.prompt("more on [[billing]]")).toMatchObject(SILENT);
    expect(texts(await agent.compact())).toEqual([line(project, "billing", BILLING)]);
  });

  test.each(["fix billing", "[[nothing]]", "if [[ -f a ]]; then", "[[]] [[../shop/billing]]"])(
    "%j adds nothing",
    async (prompt) => {
      expect(await (await shop()).converse().prompt(prompt)).toMatchObject(SILENT);
    },
  );

  test("the pointer follows a move, is withdrawn with its spec, and comes back with it", async () => {
    const project = await shop();
    const agent = project.converse();
    await agent.prompt("[[billing]]");
    renameSync(join(project.root, ".spec/shop/billing"), join(project.root, ".spec/billing"));
    expect(texts(await agent.read("README.md"))).toEqual([line(project, "billing", ".spec/billing/spec.md")]);
    project.write({ ".spec/billing": null });
    expect((await agent.prompt("go")).blocks).toMatchObject([{ change: "withdrawn" }]);
    project.git("checkout", ".");
    expect(texts(await agent.prompt("go"))).toEqual([line(project, "billing", BILLING)]);
  });
});

describe("read gate", () => {
  test.each([
    ["once", ["none", "deny", "none", "none", "none"]],
    ["per-spec", ["none", "deny", "none", "none", "deny"]],
    ["off", ["none", "none", "none", "none", "none"]],
  ])("gate: %s refuses as often as it says", async (gate, decisions) => {
    const project = await shop({ gate });
    const agent = project.converse();
    const turns = [];
    for (const path of ["README.md", "pay/a.ts", BILLING, "pay/b.ts", "auth/c.ts"]) turns.push(await agent.read(path));
    expect(turns.map((turn) => turn.decision)).toEqual(decisions);
    expect(turns[3].context).toBe("");
    expect(turns[4].reason + turns[4].context).toContain(`auth/c.ts is governed by login (${project.root}/${LOGIN}).`);
    expect(JSON.stringify(turns)).not.toContain(BODY);
  });

  test("the refusal names the spec and its neighbours; a search leaves it armed and the retry is silent", async () => {
    const project = await shop(
      {},
      { ".spec/shop/billing/refunds/spec.md": "", ".spec/shop/billing/refunds/x/spec.md": "" },
    );
    const agent = project.converse();
    const at = (path) => `(${project.root}/.spec/${path}/spec.md)`;
    expect(await agent.search("pay")).toMatchObject(SILENT);
    expect(await agent.read("pay/a.ts")).toMatchObject({
      context: "",
      reason: [
        `pay/a.ts is governed by billing ${at("shop/billing")}.`,
        `Nearest specs: parent shop ${at("shop")}, child refunds ${at("shop/billing/refunds")}, sibling login ${at("shop/login")}.`,
        "Read the governing spec, then repeat this call: it will pass.",
      ].join("\n"),
    });
    expect(await agent.read("pay/a.ts")).toMatchObject(SILENT);
    expect((await project.converse().read("pay/a.ts")).decision).toBe("deny");
  });

  test("an agent that has read the spec is not refused, and is reminded after a compaction", async () => {
    const agent = (await shop()).converse();
    await agent.read(BILLING);
    expect(await agent.read("pay/a.ts")).toMatchObject(SILENT);
    await agent.compact();
    expect(await agent.read("pay/a.ts")).toMatchObject({ decision: "none", blocks: [{ name: "Governing spec" }] });
    expect(await agent.read("pay/b.ts")).toMatchObject(SILENT);
  });

  test("a spec that claims a file more closely than the one in view brings its own pointer", async () => {
    const nested = { ".spec/refunds/spec.md": spec("pay/b.ts"), ".spec/audit/spec.md": spec("pay") };
    const agent = (await shop({}, nested)).converse();
    await agent.read(BILLING);
    expect(await agent.read("pay/a.ts")).toMatchObject(SILENT);
    expect(await agent.read("pay/b.ts")).toMatchObject({ decision: "none", blocks: [{ id: "governs/refunds" }] });
    expect(await agent.read("pay/b.ts")).toMatchObject(SILENT);
  });

  test("no line repeats what the prompt's pointer or an edit's note says", async () => {
    const agent = (await shop({ gate: "off" })).converse();
    await agent.prompt("Fix [[billing]]");
    expect(await agent.read("pay/a.ts")).toMatchObject(SILENT);
    expect((await agent.shell("sed -i s/a/b/ auth/c.ts")).blocks).toMatchObject([{ name: "Spec of file" }]);
  });

  test("a read of the spec that failed does not count", async () => {
    const agent = (await shop()).converse();
    await agent.send({ kind: "after-tool", action: { reads: [BILLING] }, succeeded: false });
    expect((await agent.read("pay/a.ts")).decision).toBe("deny");
  });

  test("a subagent gets a pointer once the gate is spent", async () => {
    const agent = (await shop()).converse();
    await agent.read("pay/a.ts");
    await agent.read(BILLING);
    expect(await agent.subagent().read("pay/a.ts")).toMatchObject({
      decision: "none",
      blocks: [{ id: "governs/billing" }],
    });
  });

  test("a shell read under two specs is refused once, naming both", async () => {
    const agent = (await shop({ gate: "per-spec" })).converse();
    expect((await agent.shell("cat pay/a.ts auth/c.ts")).reason).toMatch(/by billing .*\n.*by login /);
    expect(await agent.shell("cat pay/a.ts auth/c.ts")).toMatchObject(SILENT);
  });
});

describe("spec of file", () => {
  test("the first edit of each file brings a note, and later ones none", async () => {
    const project = await shop();
    const agent = project.converse();
    const note = (file) =>
      `${file} is governed by billing (${project.root}/${BILLING}). If the behaviour changed, update the spec too.`;
    expect(texts(await agent.write("pay/a.ts", "1"))).toEqual([note("pay/a.ts")]);
    expect(await agent.write("pay/a.ts", "2")).toMatchObject(SILENT);
    expect(texts(await agent.write("pay/new/b.ts", "1"))).toEqual([note("pay/new/b.ts")]);
    await agent.compact();
    expect(await agent.write("pay/a.ts", "3")).toMatchObject(SILENT);
  });

  test.each([
    ["pay/a.ts", true],
    ["pay/a.ts#total", false],
  ])("a fourth owner that claims %s makes a hub: %s", async (claim, isHub) => {
    const more = { ".spec/x/spec.md": spec("pay"), ".spec/y/spec.md": spec("*.ts"), ".spec/z/spec.md": spec(claim) };
    const [note] = texts(await (await shop({}, more)).converse().write("pay/a.ts", "1"));
    expect(note).toMatch(/by z .*, x .*, billing .*, y /);
    expect(note.includes("It is a hub: 4 specs claim all of it")).toBe(isHub);
  });

  test("`uncovered` flags a file with no spec, but never a spec, an ignored file or one outside", async () => {
    const project = await shop(
      { uncovered: true, roots: ["adr"] },
      { ".gitignore": "*.gen.[jt]s\r\n/Out/\n", "pay/.gitignore": "tmp\n", "adr/1.md": spec("adr") },
    );
    project.write({ "pay/kept.gen.ts": "", ".git/info/exclude": "mine.ts" });
    project.git("add", "--force", "pay/kept.gen.ts");
    const agent = project.converse();
    for (const path of ["pay/a.gen.ts", "Out/a.js", "pay/tmp/a.ts", "mine.ts", LOGIN, "adr/1.md", "../outside.ts"]) {
      expect([path, (await agent.write(path, spec("x"))).context]).toEqual([path, ""]);
    }
    expect(texts(await agent.write("lib/a.ts"))).toEqual(["lib/a.ts has no governing spec."]);
    expect((await agent.write("pay/kept.gen.ts")).context).toContain("governed by billing");
    expect(await (await shop()).converse().write("lib/a.ts")).toMatchObject(SILENT);
  });

  test("a file that the user's own ignore file covers gets no note", async () => {
    const project = await shop({}, { "my-ignores": "*.draft" });
    const agent = project.converse();
    expect((await agent.write("pay/a.draft")).context).toContain("governed by billing");
    project.git("config", "core.excludesFile", join(project.root, "my-ignores"));
    expect(await agent.write("pay/b.draft")).toMatchObject(SILENT);
  });

  test("a call that writes many files brings one short note", async () => {
    const writes = Array.from({ length: 500 }, (_, index) => `pay/${index}.ts`);
    const turn = await (await shop()).converse().send({ kind: "after-tool", action: { writes } });
    expect(turn.blocks).toHaveLength(1);
    expect(turn.context).toContain("\nand 494 more");
  });

  test("a line break in a name cannot start a line of its own", async () => {
    const [note] = texts(await (await shop()).converse().write("pay/a\n# Orders.ts"));
    expect(note).toMatch(/^"pay\/a\\n# Orders.ts" is governed by [^\n]*$/);
  });
});

describe("stop gate", () => {
  test("of ten stops only the first is refused, and a new cause is named alone", async () => {
    const project = await shop({ stop: "block" });
    const agent = project.converse();
    await agent.write("pay/a.ts", "1");
    expect((await agent.stop()).objection).toBe(
      "Governed code was changed, and its spec was neither read nor updated.\n" +
        `pay/a.ts is governed by billing (${project.root}/${BILLING}).\n` +
        "Read the spec, then correct the code or update the spec.",
    );
    for (let count = 0; count < 9; count++) {
      const turn = await agent.send({ kind: "stop", repeated: true });
      expect([turn.objection, turn.messages]).toEqual([undefined, []]);
    }
    await agent.write("pay/b.ts", "1");
    await agent.write("auth/c.ts", "1");
    const { objection } = await agent.stop();
    expect(objection).toContain("login");
    expect(objection).not.toContain("billing");
  });

  test("by default the user is told once, of a subagent's change too", async () => {
    const agent = (await shop()).converse();
    await agent.subagent().write("pay/a.ts", "1");
    const turn = await agent.stop();
    expect([turn.objection, turn.messages]).toEqual([undefined, [expect.stringContaining("governed by billing")]]);
    expect((await agent.stop()).messages).toEqual([]);
  });

  test.each([
    ["the spec was read", "block", "pay/a.ts", (agent) => agent.read(BILLING).then(agent.compact)],
    ["the spec was updated", "block", "pay/a.ts", (agent) => agent.write(BILLING, spec("pay"))],
    ["the file is merely related", "block", "README.md", () => {}],
    ["the file is ignored", "block", "pay/a.log", () => {}],
    ["the gate is off", "off", "pay/a.ts", () => {}],
  ])("nothing is said when %s", async (_, stop, file, then) => {
    const agent = (await shop({ stop }, { ".gitignore": "*.log" })).converse();
    await agent.write(file, "1");
    await then(agent);
    const turn = await agent.stop();
    expect([turn.objection, turn.messages]).toEqual([undefined, []]);
  });
});

test.each([
  [".claude/settings.json", ".claude/settings.json"],
  [".pi/extensions/cuecard.js", ".pi/extensions/spexcode.ts"],
])("with SpexCode's hooks beside %s, the gate and the note are left to them", async (hookFile, theirs) => {
  const project = await shop({ stop: "block" }, { [theirs]: "SPEX='/x/spex' bash /x/hooks/dispatch.sh claude Stop" });
  const host = { hookFiles: [hookFile] };
  const agent = project.converse({ host });
  expect(await agent.read("pay/a.ts")).toMatchObject(SILENT);
  expect(await agent.write("pay/a.ts", "1")).toMatchObject(SILENT);
  expect((await agent.prompt("[[login]]")).context).toContain(LOGIN);
  expect((await agent.stop()).objection).toContain("billing");
  expect(await project.check({ host })).toContainEqual(
    expect.objectContaining({ code: "spec_hooks_deferred", target: theirs }),
  );
  expect((await project.converse().read("pay/a.ts")).decision).toBe("deny");
});
