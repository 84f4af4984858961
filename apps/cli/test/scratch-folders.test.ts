import { mkdirSync, readdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { isWithin } from "@cuecard/files";
import { expect, test } from "vitest";
import { runIn, WORKSPACE } from "./support/plugin-packages.ts";
import { sandbox } from "./support/sandbox.ts";

test("the tests' home lies in their own temporary folder", () => {
  expect(homedir()).toBe(join(tmpdir(), "home"));
});

test.each([
  ["an empty .git directory", (box) => mkdirSync(join(box.root, ".git"))],
  ["a repository", (box) => box.git("init", "--quiet")],
  ["a config", (box) => box.write({ "cuecard.yaml": "" })],
])("the test kit makes no project in a temporary folder that has %s above it", async (_, arrange) => {
  const box = sandbox({}, { git: false });
  arrange(box);
  const temporary = join(box.root, "tmp");
  mkdirSync(temporary);
  const script = `import { createProject } from "@cuecard/testkit";
    console.log((await createProject({ git: false })).root);`;
  const argv = [process.execPath, "--input-type=module", "--eval", script];
  const root = await runIn(join(WORKSPACE, "packages/testkit"), argv, { ...box.env, TMPDIR: temporary });
  expect(root).toContain("project-");
  expect(isWithin(box.root, root.trim())).toBe(false);
  expect(readdirSync(temporary)).toEqual([]);
});
