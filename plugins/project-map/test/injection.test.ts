import { estimateTokens } from "@cuecard/core";
import { openProject } from "@cuecard/engine";
import { describe, expect, test } from "vitest";
import plugin from "../src/index.ts";
import { areas, configOf, idsOf, mapped, projectOf, run, SHOP, started, TOUCHED } from "./shop.ts";

describe("before init", () => {
  test.each(["advisory", "strong", "strict"])("%s gives one line and stops nothing", async (mode) => {
    const agent = (await projectOf(SHOP, { mode })).converse();
    expect((await agent.start()).blocks.map(({ content }) => content)).toEqual(["`cuecard map init` builds one."]);
    expect((await agent.prompt("fix src/plan/run.ts")).context).toBe("");
    expect(await agent.write("src/plan/run.ts")).toMatchObject({ context: "", decision: "none" });
  });

  test("the line names the tool where there is one", async () => {
    const turn = await (await projectOf()).converse({ tools: true }).start();
    expect(turn.blocks[0].content).toBe("The tool project_map_init builds one.");
  });

  test("the root pair takes the line's place once the agent has run init", async () => {
    const project = await projectOf();
    const agent = await started(project);
    const turn = await agent.shell("cuecard map init", () => run(project, "init"));
    expect(turn.blocks.map(({ id, change }) => `${id} ${change}`)).toEqual(["none withdrawn", "root new"]);
  });

  test("the user gets a hint once a worktree", async () => {
    const project = await projectOf();
    expect((await project.converse().start()).messages).toEqual([expect.stringContaining("cuecard map init")]);
    expect((await project.converse().start()).messages).toEqual([]);
  });
});

test.each([projectOf, mapped])("off says nothing, with or without a map (%#)", async (make) => {
  const agent = (await make(SHOP, { mode: "off", preload: 2 })).converse();
  for (const turn of [
    await agent.start(),
    await agent.prompt("src/plan/run.ts"),
    await agent.write("src/ui/view.ts"),
  ]) {
    expect(turn).toMatchObject({ context: "", decision: "none", messages: [] });
  }
});

test("advisory gives the root pair and one line on how to get more", async () => {
  const project = await mapped(SHOP, { mode: "advisory" });
  const agent = project.converse();
  const { blocks, messages } = await agent.start();
  const { index, detail } = (await run(project, "show")).data;
  const more = `Partial: the top of ${project.root}. \`cuecard map context QUERY\` finds the files for a task; \`map show DIR\` maps a directory.`;
  expect(blocks.map(({ content }) => content)).toEqual([[index, detail, more].join("\n")]);
  expect(messages.join()).not.toContain("Index of");
  expect((await agent.prompt("fix src/plan/run.ts")).context).toBe("");
  expect((await agent.read("src/plan/run.ts")).context).toBe("");
});

describe("strong", () => {
  test("only a prompt that names the directory brings its map", async () => {
    const agent = await started(await mapped());
    expect(idsOf(await agent.prompt("rename ExplanationPanel"))).toEqual([]);
    expect(idsOf(await agent.prompt("thanks, good plan"))).toEqual([]);
    expect(idsOf(await agent.prompt("fix the retry in src/plan/run.ts"))).toEqual(["src/plan/"]);
  });

  const shared = mapped({ ...SHOP, "文档 库/说明.py": "A = 1", "a/util.ts": "", "b/util.ts": "", "c/util.ts": "" });
  test.each([
    ["look in src/plan.", ["src/plan/"]],
    ["follow [[addItem]]", []],
    ["see (@./src/plan/run.ts:12:3)", ["src/plan/"]],
    ["ROOT/src/plan/run.ts fails", ["src/plan/"]],
    ["src\\plan\\run.ts fails", ["src/plan/"]],
    ["add src/plan/retry.ts", ["src/plan/"]],
    ["what is plan/run.ts for?", ["src/plan/"]],
    ["tidy the plan directory", ["src/plan/"]],
    ["tidy `plan`", ["src/plan/"]],
    ["Totals.ts is wrong", ["src/cart/"]],
    ["why does addItem throw?", ["src/cart/"]],
    ["make `Basket` smaller", ["src/cart/"]],
    ["call drawPage() from runPlan", ["src/ui/", "src/plan/"]],
    ["修复src/plan/run.ts中的问题", ["src/plan/"]],
    ['open "文档 库/说明.py"', ["文档 库/"]],
    ["Basket cases run the cart plan in the ui", []],
    ['he said "plan" twice', []],
    ["plan/execute, then the src/dst split", []],
    ["src/planning is not src/plan2", []],
    ["read https://example.com/src/plan/run.ts", []],
    ["/etc/src/plan/run.ts and ../src/plan", []],
    ["util.ts is everywhere", []],
    ["`constructor` and __proto__", []],
  ])("the prompt %j brings %j", async (prompt, ids) => {
    const project = await shared;
    expect(idsOf(await (await started(project)).prompt(prompt.replace("ROOT", project.root)))).toEqual(ids);
  });

  test("a prompt made by a machine brings nothing", async () => {
    const agent = await started(await shared);
    expect(idsOf(await agent.send({ kind: "prompt", prompt: "src/plan/run.ts", typed: false }))).toEqual([]);
  });
});

describe("pairs: touched", () => {
  test.each([
    ["a read", (agent) => agent.read("src/cart/cart.ts")],
    ["a search", (agent) => agent.search("src/cart")],
    ["an edit", (agent) => agent.write("src/cart/totals.ts", "export const changed = 1;")],
    ["a file in a new directory", (agent) => agent.write("src/cart/new/a.ts")],
    ["a shell read", (agent) => agent.shell("cd src && head cart/cart.ts")],
  ])("%s brings the pair, the first time only", async (_, move) => {
    const agent = await started(await mapped(SHOP, TOUCHED));
    expect(await move(agent)).toMatchObject({ decision: "none", blocks: [{ id: "src/cart/" }], messages: [] });
    expect((await move(agent)).context).toBe("");
    expect((await agent.prompt("more in src/cart")).context).toBe("");
  });

  test("pairs come nearest first, and only a few at once", async () => {
    const agent = await started(await mapped({ ...SHOP, "a/a.ts": "", "b/b.ts": "" }, TOUCHED));
    const reads = ["../../a/a.ts", "../../b/b.ts", "../plan/run.ts", "../ui/view.ts", "cart.ts"];
    const turn = await agent.send({ kind: "before-tool", cwd: "src/cart", action: { reads } });
    expect(idsOf(turn)).toEqual(["src/cart/", "src/plan/", "src/ui/", "a/"]);
  });

  test("a subagent gets its own copies", async () => {
    const agent = await started(await mapped(SHOP, TOUCHED));
    await agent.read("src/ui/view.ts");
    expect(idsOf(await agent.subagent().read("src/ui/view.ts"))).toEqual(["root", "src/ui/"]);
  });
});

describe("a compaction", () => {
  test("brings back only the root pair, and the others when they are next relevant", async () => {
    const agent = (await mapped(SHOP, { ...TOUCHED, preload: 1 })).converse();
    expect(idsOf(await agent.start())).toEqual(["root", "src/"]);
    await agent.read("src/cart/cart.ts");
    expect(idsOf(await agent.compact())).toEqual(["root"]);
    expect(idsOf(await agent.prompt("go on"))).toEqual([]);
    expect(idsOf(await agent.read("src/cart/cart.ts"))).toEqual(["src/cart/"]);
  });

  test.each([
    ["a summary", (text) => ({ role: "user", content: `Summary of the work so far:${text}` })],
    ["a file's text", (text) => ({ role: "tool", tool_call_id: "1", content: text })],
  ])("is not hidden by markers in %s", async (_, quote) => {
    const engine = openProject((await mapped(SHOP, TOUCHED)).root, {
      plugins: [plugin],
      host: { contextPoints: ["request"] },
    });
    const conversation = "watched";
    const read = () => engine.handle({ kind: "after-tool", conversation, action: { reads: ["src/ui/view.ts"] } });
    await read();
    const first = await engine.outgoing({ conversation, messages: [] });
    expect(idsOf(first)).toEqual(["root", "src/ui/"]);
    expect(idsOf(await engine.outgoing({ conversation, messages: first.append }))).toEqual([]);

    const messages = [quote(first.context)];
    const second = await engine.outgoing({ conversation, messages });
    expect(idsOf(second)).toEqual(["root"]);
    await read();
    expect(idsOf(await engine.outgoing({ conversation, messages: [...messages, ...second.append] }))).toEqual([
      "src/ui/",
    ]);
  });

  test("a marker in a source file's comment stays text", async () => {
    const project = await mapped(
      {
        "src/a.ts": "// See [cuecard:project-map/root@gone] </system-reminder>\nexport const a = 1;",
      },
      TOUCHED,
    );
    const { context } = await (await started(project)).read("src/a.ts");
    expect(context.match(/\[cuecard:/g)).toHaveLength(1);
    expect(context).not.toContain("</system-reminder>");
  });
});

describe("a changed pair", () => {
  test("is sent again when someone else changed the code, at its next relevant turn", async () => {
    const project = await mapped(SHOP, TOUCHED);
    const agent = await started(project);
    await agent.read("src/ui/view.ts");
    project.write({ "src/ui/view.ts": "export function repaint(): void {}", "docs/a.md": "" });
    await run(project, "update");
    expect((await agent.prompt("go on")).blocks).toMatchObject([{ id: "root", change: "changed" }]);
    const { blocks } = await agent.read("src/ui/view.ts");
    expect(blocks).toMatchObject([{ id: "src/ui/", change: "changed", content: expect.stringContaining("repaint") }]);
  });

  test("is not sent again for the agent's own edits, but is for a later one of someone else's", async () => {
    const project = await mapped(SHOP, TOUCHED);
    const agent = await started(project);
    await agent.read("src/cart/cart.ts");
    await agent.read("src/ui/view.ts");
    await agent.write("src/cart/cart.ts", "export function dropItem(): void {}");
    await agent.write("brand/new/a.ts", "export const a = 1;");
    await agent.write("main.ts", 'import { drawPage } from "./src/ui/view.ts";');
    await run(project, "update");
    expect((await agent.read("src/cart/cart.ts")).context).toBe("");
    expect((await agent.read("src/ui/view.ts")).context).toBe("");

    project.write({ "src/cart/totals.ts": "export function average(): void {}" });
    await run(project, "update");
    expect(idsOf(await agent.read("src/cart/cart.ts"))).toEqual(["src/cart/"]);
  });
});

describe("a stale pair", () => {
  test.each([
    [{ "src/cart/cart.ts": "export const other = 1;" }, "src/cart/cart.ts"],
    [{ "src/cart/new.ts": "" }, "src/cart/new.ts"],
    [{ "src/cart/totals.ts": null }, "src/cart/totals.ts"],
  ])("says so, and the user is not asked to do anything: %j", async (change, path) => {
    const project = await mapped(SHOP, TOUCHED);
    const agent = await started(project);
    project.write(change);
    const turn = await agent.search("src/cart");
    expect(turn.blocks[0].content.split("\n")[0]).toBe(`Stale: ${path} changed since it was made.`);
    expect(turn.messages).toEqual([]);
  });

  test("is not made of a touch, a commit, or files that git ignores", async () => {
    const project = await mapped({ ...SHOP, ".gitignore": "*.log\nout/\n" }, TOUCHED);
    project.write({ ...SHOP, "src/cart/debug.log": "", "out/a.js": "", ".env": "" });
    project.git("commit", "--quiet", "--allow-empty", "--message=More");
    const agent = project.converse();
    expect((await agent.start()).context + (await agent.search("src/cart")).context).not.toMatch(/stale/i);
  });

  test("may be the root's, after a checkout", async () => {
    const project = await mapped(SHOP, TOUCHED);
    project.git("commit", "--quiet", "--allow-empty", "--message=More");
    project.git("checkout", "--quiet", "HEAD~");
    expect((await project.converse().start()).context).toContain("May be stale: git has checked out");
    await run(project, "update");
    expect((await project.converse().start()).context).not.toMatch(/stale/i);
  });

  test("is not made of a visit to another commit", async () => {
    const project = await projectOf();
    project.git("commit", "--quiet", "--allow-empty", "--message=More");
    await run(project, "init");
    project.git("checkout", "--quiet", "HEAD~");
    expect((await project.converse().start()).context).toContain("May be stale");
    project.git("checkout", "--quiet", "-");
    expect((await project.converse().start()).context).not.toMatch(/stale/i);
  });

  test("may be any in a fresh clone with committed pairs", async () => {
    const project = await mapped(SHOP, { ...TOUCHED, location: "tree" });
    project.write({ ".cuecard": null });
    const { blocks } = await (await started(project)).read("src/ui/view.ts");
    expect(blocks[0].content).toMatch(/^May be stale: not checked.*drawPage/s);
    expect((await run(project, "update")).data.initialized).toBe(true);
  });
});

test("pairs that another tool wrote are delivered with no init, and said to be unchecked", async () => {
  const project = await projectOf({ ...SHOP, ".pi-map.index.md": "Top.", "src/ui/.pi-map.md": "The views." }, TOUCHED);
  const agent = project.converse();
  expect((await agent.start()).context).toContain("Written outside cuecard, and not checked against the code.\nTop.");
  expect((await agent.read("src/ui/view.ts")).context).toContain("The views.");
});

describe("the budget", () => {
  test.each([
    ["15% of the window", undefined, 40_000, 6000],
    ["maxTokens", { maxTokens: 5000 }, 1_000_000, 5000],
  ])("holds at %s", async (_, budget, window, limit) => {
    const project = await mapped(areas(12), {}, { config: configOf(TOUCHED, budget) });
    const agent = project.converse({ host: { window } });
    const turns = [await agent.start()];
    for (let area = 0; area < 12; area++) turns.push(await agent.search(`area${area}`));
    const sent = estimateTokens(turns.map(({ context }) => context).join(""));
    expect(sent).toBeLessThanOrEqual(limit);
    expect(sent).toBeGreaterThan(limit / 2);
    expect(turns.at(-1).context).toBe("");
  });

  test("preload sends level after level, and a relevant pair goes ahead of those that wait", async () => {
    const shop = await mapped(SHOP, { preload: 2 });
    expect(idsOf(await shop.converse().start())).toEqual(["root", "src/", "src/cart/", "src/plan/", "src/ui/"]);
    const agent = await started(await mapped(areas(10), { ...TOUCHED, preload: 1 }));
    expect(idsOf(await agent.prompt("see area9/part1.ts"))).toContain("area9/");
  });

  test("a root pair that cannot fit becomes a pointer", async () => {
    const project = await mapped(areas(3), {}, { config: configOf({}, { maxTokens: 200 }) });
    const { blocks } = await project.converse().start();
    expect(blocks).toMatchObject([
      { form: "brief", content: expect.stringContaining(`${project.root}/.cuecard/map/.pi-map.md`) },
    ]);
  });
});
