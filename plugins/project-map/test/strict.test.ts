import { expect, test } from "vitest";
import { areas, configOf, idsOf, mapped, run, SHOP, started, TOUCHED } from "./shop.ts";

const strict = () => mapped(SHOP, { mode: "strict" });

test("an edit in a directory whose pair is not held is refused once, with that pair", async () => {
  const project = await strict();
  const agent = await started(project);
  const refused = await agent.write("src/cart/cart.ts", "changed");
  expect(refused).toMatchObject({ decision: "deny", blocks: [{ id: "src/cart/" }] });
  expect(refused.reason).toBe(
    `You have not seen the map of ${project.root}/src/cart/. It comes with this refusal: check the edit against it, then try again. To edit without maps until the next prompt, run: cuecard map bypass --why REASON`,
  );
  expect(await agent.write("src/cart/cart.ts", "changed")).toMatchObject({ decision: "none", context: "" });
});

test("the pair is inside the reason on a host that has no other way", async () => {
  const agent = await started(await strict(), { host: { contextPoints: ["start", "after-tool"] } });
  const refused = await agent.shell("echo x > src/cart/cart.ts");
  expect(refused.reason).toContain("function addItem(sku: string): number");
  expect(await agent.write("src/cart/cart.ts")).toMatchObject({ decision: "none", context: "" });
});

test("reads, and edits under a held pair or outside the project, pass", async () => {
  const agent = await started(await mapped(SHOP, { ...TOUCHED, mode: "strict" }));
  expect(await agent.read("src/ui/view.ts")).toMatchObject({ decision: "none", blocks: [{ id: "src/ui/" }] });
  for (const path of ["src/ui/view.ts", "main.ts", "/elsewhere/a.ts"]) {
    expect((await agent.send({ kind: "before-tool", action: { writes: [path] } })).decision).toBe("none");
  }
});

test("a pair that a prompt brought whole lets an edit pass, and one that was cut does not", async () => {
  const agent = await started(await mapped({ ...SHOP, ...areas(1) }, { mode: "strict" }));
  expect(idsOf(await agent.prompt("see src/ui/view.ts and area0/part1.ts"))).toEqual(["area0/", "src/ui/"]);
  expect((await agent.write("src/ui/view.ts")).decision).toBe("none");
  const refused = await agent.write("area0/part1.ts");
  expect(refused).toMatchObject({
    decision: "deny",
    blocks: [{ content: expect.stringContaining("part19.ts: Handles") }],
  });
  expect((await agent.write("area0/part1.ts")).decision).toBe("none");
});

test("a subagent, and a compacted context, are each refused once more", async () => {
  const agent = await started(await strict());
  await agent.write("src/ui/view.ts");
  const child = agent.subagent();
  await agent.compact();
  for (const each of [child, agent]) {
    expect((await each.write("src/ui/view.ts")).decision).toBe("deny");
    expect((await each.write("src/ui/view.ts")).decision).toBe("none");
  }
});

test("a full budget does not make the refusal last", async () => {
  const project = await mapped(areas(2), {}, { config: configOf({ mode: "strict" }, { maxTokens: 100 }) });
  const agent = await started(project);
  expect((await agent.write("area1/part1.ts")).decision).toBe("deny");
  expect((await agent.write("area1/part2.ts")).decision).toBe("none");
});

test("the agent's bypass is shown and logged, and holds for its own conversation until the next prompt", async () => {
  const project = await strict();
  const [agent, other] = [await started(project), await started(project)];
  const turn = await agent.shell('cuecard map bypass --why "one rename"', () =>
    run(project, "bypass", { why: "one rename" }),
  );
  expect(turn.messages).toEqual(["The map's strict mode is lifted for this prompt: one rename"]);
  expect(project.read(".cuecard/log.jsonl")).toContain("one rename");
  expect((await other.write("src/ui/view.ts")).decision).toBe("deny");

  expect((await agent.write("src/ui/view.ts")).decision).toBe("none");
  await agent.send({ kind: "prompt", prompt: "A job ended.", typed: false });
  expect((await agent.write("src/plan/run.ts")).decision).toBe("none");
  await agent.prompt("next");
  expect((await agent.write("src/cart/cart.ts")).decision).toBe("deny");
});

test.each(["cuecard map bypass", "cuecard map bypass --why ''", "echo cuecard map bypass --why x"])(
  "%s lifts nothing",
  async (command) => {
    const agent = await started(await strict());
    await agent.shell(command);
    expect((await agent.write("src/ui/view.ts")).decision).toBe("deny");
  },
);

test("a bypass run in a terminal lifts the current prompt too", async () => {
  const project = await strict();
  const agent = await started(project);
  await run(project, "bypass", { why: "in a hurry" });
  expect(await agent.write("src/ui/view.ts")).toMatchObject({
    decision: "none",
    messages: [expect.stringContaining("in a hurry")],
  });
  await run(project, "bypass", { why: "again" });
  await agent.prompt("next");
  expect((await agent.write("src/cart/cart.ts")).decision).toBe("deny");
});
