import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runIn, WORKSPACE } from "./support/plugin-packages.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

const GUIDE = readFileSync(join(WORKSPACE, "docs/writing-a-plugin.md"), "utf8");
const fenced = (language: string) =>
  Array.from(GUIDE.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms")), ([, text]) => text);

/** Each example is a file, named by its first line. */
const FILES = Object.fromEntries(fenced("js").map((text) => [/^\/\/ (\S+)/.exec(text)?.[1], text]));

test("each command in the guide prints what the guide shows", async () => {
  const box = sandbox({ ...FILES, "cuecard.yaml": "version: 1\n", "package.json": {} });
  symlinkSync(join(DIST, "cuecard.cjs"), join(box.home, "cuecard"));
  const steps = fenced("console").flatMap((text) => [...text.matchAll(/^\$ (.+)\n(.+)$/gm)]);
  expect(steps).toHaveLength(GUIDE.match(/^\$ /gm)?.length ?? -1);
  for (const [, line, shown] of steps) {
    expect(await runIn(box.root, ["sh", "-c", line], { ...box.env, PATH: `${box.home}:${box.env.PATH}` })).toContain(
      shown,
    );
  }
});

test("the guide's tests pass on the libraries that come with a scaffold", async () => {
  const box = sandbox({ ...FILES, "package.json": {} });
  const kit = ["core", "files", "engine", "testkit"].map((name) => join(DIST, `kit/cuecard-${name}.tgz`));
  await runIn(box.root, ["npm", "install", "--offline", ...kit], box.env);
  const argv = [process.execPath, "--test-reporter=tap", "tools/plugins.test.mjs"];
  expect(await runIn(box.root, argv, box.env)).toContain("# pass 2");
});

test.each([
  ["Jira Plugin", "usage"],
  ["../outside", "usage"],
  ["cuecard-plugin-todos", "plugin_name_clash"],
  ["taken", "file_exists"],
])("new plugin refuses the name %s", (name, code) => {
  const box = sandbox({ "taken/notes.md": "Mine." });
  const before = box.snapshot();
  expect(box.json("new", "plugin", name).status).toMatchObject([{ code }]);
  expect(box.snapshot()).toEqual(before);
});
