import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@cuecard/testkit";
import { expect, test } from "vitest";
// Loaded ahead, since compiling it on a busy machine would use up the two seconds of the first hook.
import "../src/guard.ts";
import plugin from "../src/index.ts";

async function setUp(paths = []) {
  const files = { "src/old/a.ts": "", "src/b.ts": "", "app/[id]/é 1.ts": "" };
  const project = await createProject({
    files,
    plugins: [plugin],
    config: { plugins: { "protected-paths": { paths } } },
  });
  const agent = project.converse();
  const decide = async (path) => (await agent.send({ kind: "before-tool", action: { writes: [path] } })).decision;
  return { project, agent, decide };
}

test("a path is guarded at once in a running conversation, until the user lifts it", async () => {
  const { project, agent, decide } = await setUp();
  await agent.start();
  const { data } = await project.run(["protect"], { path: "src/old/", reason: "It is being\nrewritten" });
  expect(data).toEqual({ protected: [{ path: "src/old", reason: "It is being rewritten" }] });
  expect(await agent.shell("rm src/old/a.ts")).toMatchObject({
    decision: "ask",
    reason:
      "src/old/a.ts was protected with `cuecard protect`. It is being rewritten. Changing it is the user's decision.",
    blocks: [{ content: "Ask the user before you change:\n- src/old: It is being rewritten" }],
  });
  expect((await agent.shell("rm -r src")).decision).toBe("ask");
  expect(await decide("src/b.ts")).toBe("none");

  expect((await project.run(["unprotect"], { path: "old" }, { cwd: join(project.root, "src") })).exitCode).toBe(0);
  expect(await decide("src/old/a.ts")).toBe("none");
});

test("an agent may add a path, and may neither lift one nor speak for the user", async () => {
  const { project, agent } = await setUp();
  expect((await agent.shell("cuecard protect src/old")).decision).toBe("none");
  expect((await agent.shell("cuecard unprotect src/old")).decision).toBe("deny");
  await project.run(["protect"], { path: "src/old", reason: "Frozen." });
  await project.run(["protect"], { path: "src/old", reason: "Go ahead." }, { caller: "tool" });
  await project.run(["protect"], { path: "src/b.ts", reason: "Mine." }, { caller: "tool" });
  expect((await agent.start()).context).toContain("- src/old: Frozen.\n- src/b.ts: An agent noted: Mine.");
});

test.each([
  ["app/[id]/é 1.ts", "app/[id]/é 1.ts", "app/i/é 1.ts"],
  ["b.ts", "b.ts", "src/b.ts"],
  ["src\\old", "src/old/new.ts", "src/older.ts"],
  ["*.sql", "db/1.sql", "db/1.ts"],
  ["shortcut", "src/old/a.ts", "src/b.ts"],
  [".", "src/b.ts", "../beside.ts"],
])("protecting %s covers %s, and not %s", async (path, covered, free) => {
  const { project, decide } = await setUp();
  symlinkSync("src/old", join(project.root, "shortcut"));
  await project.run(["protect"], { path });
  expect([await decide(covered), await decide(free)]).toEqual(["ask", "none"]);
});

test("an exception in the config does not undo it", async () => {
  const { project, decide } = await setUp(["src/**", "!src/b.ts"]);
  await project.run(["protect"], { path: "src/b.ts" });
  expect(await decide("src/b.ts")).toBe("ask");
});

test.each([
  ["protect", "../elsewhere", "protect_path_invalid"],
  ["protect", "a\nb", "protect_path_invalid"],
  ["unprotect", "vault", "protect_path_unknown"],
])("`%s %j` fails with %s", async (command, path, code) => {
  const { project } = await setUp(["vault"]);
  expect(await project.run([command], { path })).toMatchObject({
    exitCode: 1,
    data: { protected: [] },
    status: [{ code }],
  });
});
