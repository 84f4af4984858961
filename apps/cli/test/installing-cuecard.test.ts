import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { runIn, WORKSPACE } from "./support/plugin-packages.ts";
import { type Sandbox, sandbox } from "./support/sandbox.ts";

// These install from the package registry, as a user would.
const SLOW = { timeout: 900_000 };
const SOURCE = { "billing.py": "def charge_card():\n    pass\n" };

/** Installs into a prefix of the sandbox's own, and gives the way to run that cuecard. */
async function install(box: Sandbox, ...args: string[]) {
  const prefix = join(box.base, "prefix");
  await runIn(box.base, ["npm", "install", "--global", "--prefix", prefix, ...args]);
  const env = { ...box.env, PATH: `${prefix}/bin:${box.env.PATH}` };
  return (...words: string[]) => runIn(box.root, ["cuecard", ...words], env);
}

async function expectWorking(box: Sandbox, cuecard: (...words: string[]) => Promise<string>) {
  await cuecard("init", "--host", "claude-code");
  await cuecard("map", "init");
  await cuecard("todo", "add", "Ship it");
  const entry = JSON.parse(box.read(".claude/settings.json")).hooks.SessionStart[0].hooks[0].command;
  const input = JSON.stringify({
    hook_event_name: "SessionStart",
    source: "startup",
    session_id: "one",
    cwd: box.root,
  });
  const { stdout } = await box.start(["sh", "-c", entry], { input }).ended;
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toMatch(/Ship it.*billing\.py/s);
  expect(await cuecard("map", "show")).toContain("charge_card");

  await cuecard("build", "--out", "hook.cjs");
  expect(await runIn(box.root, [process.execPath, "hook.cjs", "todo", "list"], box.env)).toContain("Ship it");
  await cuecard("new", "plugin", "@acme/cuecard-plugin-frost");
  expect(box.has("cuecard-plugin-frost/.gitignore")).toBe(true);
}

test(
  "the tarball installs alone with no scripts, and its scaffold passes its tests and packs clean",
  SLOW,
  async () => {
    const box = sandbox(SOURCE);
    const [{ filename }] = JSON.parse(await runIn(box.base, ["npm", "pack", "--json", join(WORKSPACE, "apps/cli")]));
    await expectWorking(box, await install(box, "--ignore-scripts", join(box.base, filename)));
    expect(readFileSync(join(box.base, "prefix/lib/node_modules/cuecard/dist/LICENSES.txt"), "utf8")).toMatch(
      /^yaml \d/m,
    );

    const plugin = join(box.root, "cuecard-plugin-frost");
    await runIn(plugin, ["npm", "install"]);
    expect(await runIn(plugin, ["npm", "test"])).toContain("3 passed");
    await runIn(plugin, ["npm", "pack"]);
    const packed = await runIn(plugin, ["tar", "-xzOf", "acme-cuecard-plugin-frost-0.1.0.tgz"]);
    expect(packed).toContain("Frozen paths");
    for (const text of [box.base, WORKSPACE, 'from "@cuecard/']) expect(packed).not.toContain(text);
    expect(Object.keys(JSON.parse(box.read("cuecard-plugin-frost/package.json")).dependencies)).toEqual(["zod"]);
  },
);

test("the repository installs from a git URL", SLOW, async () => {
  const repository = sandbox();
  const files = await runIn(WORKSPACE, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter((each) => each && existsSync(join(WORKSPACE, each)))) {
    cpSync(join(WORKSPACE, file), join(repository.root, file));
  }
  repository.commit();
  const box = sandbox(SOURCE);
  await expectWorking(box, await install(box, "--install-links", `git+${pathToFileURL(repository.root)}`));
});
