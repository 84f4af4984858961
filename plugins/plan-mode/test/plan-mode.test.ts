import { join } from "node:path";
import { createProject } from "@cuecard/testkit";
import { describe, expect, test } from "vitest";
import plugin from "../src/index.ts";

const ON =
  "Plan mode is on. Investigate, present a plan, and wait for the user, who alone can end it. Edits and commands that change anything are refused.";
const ENDED = "The user has ended plan mode. You may make changes.";

const contents = (turn) => turn.blocks.map(({ content }) => content);

function create(options = null) {
  return createProject({ files: { "src/a.ts": "" }, plugins: [plugin], config: { plugins: { "plan-mode": options } } });
}

test("off, one sentence says that it exists, and nothing is stopped", async () => {
  const agent = (await create()).converse();
  expect(contents(await agent.start())).toEqual(["The user can stop all edits with `cuecard plan on`."]);
  expect(await agent.shell("touch x")).toMatchObject({ decision: "none", blocks: [] });
});

describe("`plan on`", () => {
  test("reaches a running conversation, outlives a compaction, and its end is announced once", async () => {
    const project = await create();
    const agent = project.converse();
    await agent.start();
    expect((await project.run(["plan", "on"])).data).toEqual({ active: true });
    expect(contents(await agent.prompt("go"))).toEqual([ON]);
    expect(contents(await agent.compact())).toEqual([ON]);
    await project.run(["plan", "off"]);
    expect((await project.run(["plan", "status"])).data).toEqual({ active: false });
    expect(contents(await agent.prompt("go"))).toEqual([ENDED]);
    expect(await agent.write("x")).toMatchObject({ decision: "none", blocks: [] });
  });

  test("is shown to the user at each start, and not between", async () => {
    const project = await create();
    await project.run(["plan", "on"]);
    const agent = project.converse();
    expect((await agent.start()).messages.join()).toContain("cuecard plan off");
    expect((await agent.prompt("go")).messages).toEqual([]);
    expect((await agent.send({ kind: "start", source: "resume" })).messages.join()).toContain("cuecard plan off");
  });
});

describe("the guard under `plan on`", async () => {
  const project = await create({
    allow: ["npm test", "npx vitest run", "git fetch", "docker compose exec -T web pytest", "lookup"],
    planDirectories: ["docs/plans"],
  });
  await project.run(["plan", "on"]);
  const agent = project.converse();

  test.each(["printf hi > src/new.ts", "mkdir lib", "ls && touch x", "git commit -m x", "npm install", 'ls > "$OUT"'])(
    "%s is denied",
    async (command) => {
      expect(await agent.shell(command)).toMatchObject({
        decision: "deny",
        reason: expect.stringMatching(/^Plan mode is on/),
      });
    },
  );

  test.each([
    ["git diff", "none"],
    ["openspec archive add-refunds --yes", "deny"],
    ["grep -r total src", "none"],
    ["./build.sh", "ask"],
    ["ls 'unclosed", "ask"],
    ["npm test -- a | tail", "none"],
    ["CI=1 pnpm exec vitest run", "none"],
    ["npm testing", "ask"],
    ["npm test && ./build.sh", "ask"],
    ["npm test > out.txt", "deny"],
    ['npm test > "$OUT"', "deny"],
    ["mkdir -p docs/plans && echo x | tee docs/plans/a.md", "none"],
    ["echo x > docs/plans/a.md; git commit -am x", "deny"],
    ["echo x > docs/plans/a.md; git commit -m x docs/plans/a.md", "deny"],
    ["echo x > docs/plans/a.md; gh issue create --body-file docs/plans/a.md", "deny"],
    ["cd docs/plans && touch a.md && git push", "deny"],
    ['touch docs/plans/a.md "$OTHER"', "deny"],
    ['touch docs/plans/a.md; ls > "$OUT"', "deny"],
    ["mkdir -p docs/plans; cat > docs/plans/$(date +%F)-cache.md <<'END'\nPlan\nEND", "none"],
    ["apply_patch '*** Begin Patch\n*** Add File: docs/plans/a.md\n+x\n*** End Patch'", "none"],
    ["echo x > docs/plans/../a.md", "deny"],
    ["docker compose exec -T web pytest -q", "none"],
    ["docker compose exec web ls", "none"],
    ["docker compose exec web ./build.sh", "ask"],
    ["npm install --help", "none"],
    ["gh pr create --help", "none"],
    ['sed -n "$SCRIPT" src/a.ts', "ask"],
    ['cuecard openspec archive "x --help"', "ask"],
    ["cuecard preview && cuecard plan status", "none"],
    ["cuecard todo list; ./build.sh", "ask"],
    ["cuecard openspec archive x", "ask"],
    ["cuecard plan off", "deny"],
    ["sh -c 'npx cuecard -C . plan off'", "deny"],
  ])("%s gives %s", async (command, decision) => {
    expect((await agent.shell(command)).decision).toBe(decision);
  });

  test("an unknown tool is asked about, unless it is allowed", async () => {
    const call = (tool) => agent.send({ kind: "before-tool", tool, action: { effect: "unknown" } });
    expect((await call("deploy")).decision).toBe("ask");
    expect((await call("lookup")).decision).toBe("none");
  });
});

describe("the host's own plan mode", () => {
  test("is remembered between events that do not say, holds for subagents, and ends", async () => {
    const project = await create();
    const plans = join(project.root, ".host/plans");
    const agent = project.converse();
    await agent.start();
    expect(
      contents(await agent.send({ kind: "prompt", prompt: "x", planMode: true, planDirectories: [plans] })),
    ).toEqual([`${ON} Plans may be written in your plan file.`]);

    expect((await agent.write("src/a.ts")).decision).toBe("deny");
    expect((await agent.write(join(plans, "a.md"))).decision).toBe("none");
    expect((await agent.shell("./build.sh")).decision).toBe("none");
    const byChild = await agent.subagent().send({ kind: "before-tool", planMode: false, action: { writes: ["x"] } });
    expect(byChild.decision).toBe("deny");
    expect((await project.converse().write("x")).decision).toBe("none");

    expect(contents(await agent.send({ kind: "after-tool", planMode: false, action: {} }))).toEqual([ENDED]);
    expect((await agent.write("src/a.ts")).decision).toBe("none");
  });
});

test("a subagent is not told of a plan mode that is off", async () => {
  const project = await createProject({ plugins: [plugin] });
  expect((await project.converse().subagent().start()).context).toBe("");
});
