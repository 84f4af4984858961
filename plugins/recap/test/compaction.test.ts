import { describe, expect, test } from "vitest";
import { compact, converse, findStored, finish, rewind } from "./support.ts";

const FAILURE = { exitCode: 1, output: "FAIL cart.test.ts > rounds\nAssertionError: expected 3 to be 4\n" };

describe("after a compaction", () => {
  test("the agent gets what was said and where the work stood, and nothing before or after", async () => {
    const { agent } = await converse();
    const silent = [
      await agent.prompt("Fix the cart. Do NOT touch billing/."),
      await agent.write("src/cart.ts"),
      await agent.subagent().shell("sed -i s/a/b/ src/tax.ts && rm old.ts"),
      await finish(agent, "npm test", FAILURE),
      await agent.send({ kind: "after-tool", tool: "ask", answers: [{ question: "Round how?", answer: "Half up" }] }),
      await agent.send({ kind: "after-tool", tool: "plan", approvedPlan: "/plans/cart.md" }),
      await agent.send({ kind: "prompt", prompt: "The job has ended.", typed: false }),
      await agent.prompt("Two things:\n1. tax\n2. tips"),
      await agent.stop(),
    ];
    expect(await compact(agent)).toBe(
      [
        "This is a record, not new orders. Earlier requests may be done, and a later word overrides an earlier one.",
        "The user said, oldest first:",
        "- Fix the cart. Do NOT touch billing/.",
        `- (answering the agent's question "Round how?") Half up`,
        '- """\nTwo things:\n1. tax\n2. tips\n"""',
        "Failed when last run, with the command's output:",
        "- `npm test`",
        "  | FAIL cart.test.ts > rounds",
        "  | AssertionError: expected 3 to be 4",
        "Files changed: src/cart.ts, src/tax.ts, old.ts (deleted)",
        "Branch: main",
        "Approved plan: /plans/cart.md",
        'Keep a decision or a dead end with `cuecard note add "TEXT"`.',
      ].join("\n"),
    );
    silent.push(
      await agent.prompt("Go on."),
      await agent.write("b.ts"),
      await agent.send({ kind: "start", source: "resume" }),
    );
    expect(silent.map(({ context }) => context).join("")).toBe("");
  });

  test("a second compaction brings a fresh block, even if nothing is new", async () => {
    const { agent } = await converse("Use tabs.");
    const first = await compact(agent);
    expect(await compact(agent)).toBe(first);
    await agent.prompt("Use spaces after all.");
    expect(await compact(agent)).toContain("- Use tabs.\n- Use spaces after all.");
  });

  test("a subagent gets nothing, and its prompt is not the user's", async () => {
    const { agent } = await converse("Use tabs.");
    await compact(agent);
    const helper = agent.subagent();
    const replies = [await helper.start(), await helper.prompt("Search the tree."), await helper.compact()];
    expect(replies.map(({ context }) => context).join("")).toBe("");
    expect(await compact(agent)).not.toContain("Search the tree.");
  });

  test("prompts that the host kept are not repeated", async () => {
    const { agent } = await converse("Use tabs.", "Fix the\ncart.");
    expect(await compact(agent, { keptPrompts: ["Use tabs.", "Fix the\r\ncart.\r\n"] })).toBe("");
    const recap = await compact(agent, { keptPrompts: ["Fix the\ncart."] });
    expect(recap).toContain("Use tabs.");
    expect(recap).not.toContain("cart");
  });

  test("a write that failed, or that a failed command never reached, is no change", async () => {
    const { agent, project } = await converse("Go.");
    await agent.send({ kind: "after-tool", tool: "edit", action: { writes: ["a.ts"] }, succeeded: false });
    project.write({ "b.ts": "" });
    await finish(agent, "touch b.ts && false && touch c.ts", { exitCode: 1 });
    expect(await compact(agent)).toContain("Files changed: b.ts\n");
  });

  test("the branch is the one that is checked out now", async () => {
    const { agent, project } = await converse("Go.");
    project.git("switch", "--quiet", "--create", "größe");
    expect(await compact(agent)).toContain("Branch: größe");
  });
});

describe("a rewind", () => {
  test("sends nothing, and what it removed never comes back", async () => {
    const { agent, project } = await converse("Fix the cart.");
    await agent.write("kept.ts");
    await agent.prompt("Rewrite it in Rust.");
    await agent.write("gone.rs");
    await finish(agent, "cargo test", { exitCode: 101, output: "test sum ... FAILED" });
    const invokedBy = { conversation: agent.conversation, agent: "main", host: "test" };
    await project.run(["note", "add"], { text: "Rust is slow to build." }, { invokedBy });
    expect((await rewind(agent, "Fix the cart.")).context).toBe("");
    const recap = await compact(agent);
    expect(recap).toContain("kept.ts");
    expect(recap).not.toMatch(/Rust|gone|cargo/);
  });

  test("that is told after the next prompt removes what lies before that prompt", async () => {
    const { agent } = await converse("Fix the cart.", "Rewrite it in Rust.", "Add tips.");
    await rewind(agent, "Fix the cart.", "Add tips.");
    expect(await compact(agent)).toContain("first:\n- Fix the cart.\n- Add tips.\nBranch");
  });

  test("removes a prompt that a compaction had kept", async () => {
    const { agent } = await converse("Fix the cart.", "Rewrite it in Rust.");
    await compact(agent, { keptPrompts: ["Rewrite it in Rust."] });
    await rewind(agent);
    expect(await compact(agent)).toContain("first:\n- Fix the cart.\nBranch");
  });

  test("brings back a failure whose fix it removed", async () => {
    const { agent } = await converse("Run the tests.");
    await finish(agent, "npm test", FAILURE);
    await agent.prompt("Fix them.");
    await finish(agent, "npm test", { exitCode: 0 });
    await rewind(agent, "Run the tests.");
    expect(await compact(agent)).toContain("expected 3 to be 4");
  });

  test.each([
    [["A", "yes"], "- A\n- yes\nB"],
    [["A", "yes", "Two", "yes"], "- A\n- Two\n- yes\nB"],
    [["A", "A prompt that no hook saw"], "- A\nB"],
  ])("finds its place among repeated prompts, given %j", async (kept, expected) => {
    const { agent } = await converse("A", "yes", "Two", "yes", "Three");
    await rewind(agent, ...kept);
    expect(await compact(agent)).toContain(`${expected}ranch`);
  });

  test("far back in a long conversation keeps every prompt before it", async () => {
    const prompts = Array.from({ length: 40 }, (_, index) => `Step ${index}: ${"and so on ".repeat(60)}.`);
    const { agent, project } = await converse(...prompts);
    await rewind(agent, ...prompts.slice(0, 25));
    await agent.prompt("Last.");
    const { data } = await project.run(["recap", "show"]);
    expect(data).toMatchObject({ recap: { prompts: [...prompts.slice(0, 25), "Last."].map((text) => ({ text })) } });
  });

  test("to the last compaction returns the same recap", async () => {
    const { agent } = await converse("Use tabs.");
    const recap = await compact(agent);
    await agent.prompt("Rewrite it in Rust.");
    expect((await rewind(agent)).blocks.map(({ content }) => content)).toEqual([recap]);
    expect(await compact(agent)).toBe(recap);
  });

  test("to before a compaction sends nothing, and leaves nothing on the disk", async () => {
    const { agent, project } = await converse("Use tabs.", "Rewrite it in Rust.");
    await compact(agent, { keptPrompts: [] });
    expect((await rewind(agent, "Use tabs.")).context).toBe("");
    expect(findStored(project, "Rust")).toEqual([]);
  });

  test("drops a recap that was still owed", async () => {
    const { project } = await converse();
    const agent = project.converse({ host: { contextPoints: ["prompt"] } });
    for (const prompt of ["Use tabs.", "Rewrite it in Rust."]) await agent.prompt(prompt);
    await agent.compact();
    await rewind(agent, "Use tabs.");
    expect((await agent.prompt("Go on.")).context).toBe("");
  });
});

describe("a fork", () => {
  test.each(["named", "unnamed"])("inherits from its %s parent up to where it began", async (kind) => {
    const { agent, project } = await converse("Use tabs.", "Fix the cart.", "Rewrite it in Rust.");
    await project.converse().prompt("Something else.");
    const fork = project.converse();
    const facts = {
      fork: kind === "named" ? { parent: agent.conversation } : {},
      keptPrompts: ["Use tabs.", "Fix the cart."],
    };
    expect((await fork.send({ kind: "before-tool", tool: "read", action: {}, ...facts })).context).toBe("");
    await fork.send({ kind: "prompt", prompt: "Add tips.", ...facts });
    expect(await compact(fork)).toContain("first:\n- Use tabs.\n- Fix the cart.\n- Add tips.\nBranch");
    expect(await compact(agent)).not.toContain("tips");
  });
});

describe("a new conversation", () => {
  test("gets one line if its branch has a recent recap", async () => {
    const { agent, project } = await converse("Use tabs.");
    const { blocks } = await project.converse().start();
    expect(blocks.map(({ content }) => content)).toEqual([
      `If the user refers to earlier work on this branch, \`cuecard recap show ${agent.conversation}\` has its recap.`,
    ]);
    project.git("switch", "--quiet", "--create", "other");
    expect((await project.converse().start()).context).toBe("");
  });

  test("that keeps the id of a cleared one does not get its record", async () => {
    const { agent, project } = await converse("Use tabs.");
    await compact(agent);
    const { context } = await agent.send({ kind: "start", source: "clear" });
    const conversation = /recap show (\S+)`/.exec(context)?.[1];
    expect((await project.run(["recap", "show"], { conversation })).text).toContain("- Use tabs.");
    await agent.prompt("Something else.");
    expect(await compact(agent)).not.toContain("tabs");
  });
});
