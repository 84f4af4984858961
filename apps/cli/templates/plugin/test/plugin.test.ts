import { createProject } from "@cuecard/testkit";
import { expect, test } from "vitest";
import plugin from "../src/index.ts";

// Each test makes a real git repository, which takes a moment on a busy machine.
const SLOW = { timeout: 60_000 };

test("the block is sent once, and again after a compaction", SLOW, async () => {
  const agent = (await createProject({ plugins: [plugin] })).converse();
  expect((await agent.start()).context).toContain("Do not change migrations.");
  expect((await agent.read("README.md")).context).toBe("");
  expect((await agent.compact()).context).toContain("Do not change migrations.");
});

test("a write to a frozen path stops, by tool or by shell", SLOW, async () => {
  const config = { plugins: { [plugin.name]: { paths: ["schema"] } } };
  const agent = (await createProject({ plugins: [plugin], config })).converse();
  expect((await agent.write("schema/001.sql")).decision).toBe("ask");
  expect((await agent.shell("echo x > schema/001.sql")).decision).toBe("ask");
  expect((await agent.write("schemas.md")).decision).toBe("none");
});

test("the command says whether a path is frozen", SLOW, async () => {
  const project = await createProject({ plugins: [plugin] });
  const { data } = await project.run([plugin.name, "check"], { path: "migrations/001.sql" });
  expect(data).toEqual({ frozen: true });
});
