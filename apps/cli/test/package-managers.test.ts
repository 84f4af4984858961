import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pluginSource, runIn, WORKSPACE, writePackage } from "./support/plugin-packages.ts";
import { DIST, sandbox } from "./support/sandbox.ts";

// The package managers come from the registry.
const SLOW = { timeout: 600_000 };
const PNPM = JSON.parse(readFileSync(join(WORKSPACE, "package.json"), "utf8")).packageManager;
const BERRY = "@yarnpkg/cli-dist@4.18.1";

/** A project with a plugin's tarball in vendor/, and the CLI with that package manager on its PATH. */
function projectOf(manager: string, files: object) {
  const box = sandbox({ "cuecard.yaml": "plugins:\n", "package.json": { name: "shop", private: true }, ...files });
  writePackage(join(box.root, "vendor"), "cuecard-plugin-jira", pluginSource("jira"));
  // Yarn keeps its caches in the home, and under CI refuses to write a lockfile.
  const env = ["env", `HOME=${box.home}`, "NODE_ENV=production", "YARN_ENABLE_IMMUTABLE_INSTALLS=false"];
  const cli = ["npx", "--yes", "--package", manager, "--", ...env, "node", join(DIST, "cuecard.cjs")];
  return {
    box,
    cuecard: (...args: string[]) => runIn(box.root, [...cli, ...args]),
    contents: () => box.json("preview").blocks.map(({ content }) => content),
    dependencies: () => JSON.parse(box.read("package.json")).devDependencies ?? {},
  };
}

test.each([
  [PNPM, { "pnpm-workspace.yaml": "packages: [apps/*]\n" }, "pnpm-lock.yaml"],
  ["yarn@1.22.22", { "yarn.lock": "" }, "yarn.lock"],
  [BERRY, { "yarn.lock": "", ".yarnrc.yml": "nodeLinker: node-modules\n" }, "yarn.lock"],
])("%s installs a tarball so that it holds for a teammate, and removes it", SLOW, async (manager, files, lockfile) => {
  const { box, cuecard, contents, dependencies } = projectOf(manager, files);
  await cuecard("add", "vendor/cuecard-plugin-jira-1.2.3.tgz");
  expect(box.read(lockfile)).toContain("cuecard-plugin-jira");
  expect(box.has("package-lock.json")).toBe(false);
  const listed = dependencies();
  expect(listed["cuecard-plugin-jira"]).toMatch(/^(file:|\.\/)vendor\//);

  box.write({ node_modules: null, ".cuecard": null });
  await cuecard("add", "cuecard-plugin-jira");
  expect([contents(), dependencies()]).toEqual([["From jira: {}"], listed]);

  await cuecard("remove", "jira");
  expect([contents(), dependencies()]).toEqual([[], {}]);
});

test("under Yarn's Plug'n'Play the package is kept aside, even before the first install", SLOW, async () => {
  const { cuecard, contents, dependencies } = projectOf(BERRY, { "yarn.lock": "" });
  await cuecard("add", "vendor/cuecard-plugin-jira-1.2.3.tgz");
  expect([contents(), dependencies()]).toEqual([["From jira: {}"], {}]);
});
