import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { publicPackages, workspacePackages } from "../../../scripts/packages.mjs";
import { runIn, WORKSPACE } from "./support/plugin-packages.ts";
import { sandbox } from "./support/sandbox.ts";

const SLOW = { timeout: 600_000 };
const script = (name: string, ...args: string[]) =>
  runIn(WORKSPACE, [process.execPath, `scripts/${name}.mjs`, ...args]);

test("the public API is the one in the committed reports", SLOW, async () => {
  expect(await script("api-report")).toContain("is as reported");
});

const LIBRARY = { name: "@cuecard/a", version: "1.0.0", type: "module", exports: { ".": { types: "./index.d.ts" } } };

test("the API check fails on a changed type, and on one that is not exported", SLOW, async () => {
  const box = sandbox({
    "packages/a/package.json": LIBRARY,
    "packages/a/index.d.ts": "interface Hidden { a: 1 }\nexport declare function f(x: Hidden): void;\nexport {};\n",
    "api/a.txt": "export function f(x: string): void;\n",
  });
  await expect(script("api-report", box.root)).rejects.toThrow(/"Hidden" needs to be exported.*\n- export function f/s);
});

test("the package check fails on a missing entry file and a missing README", SLOW, async () => {
  const box = sandbox({ "pnpm-workspace.yaml": "packages: [packages/*]\n", "packages/a/package.json": LIBRARY });
  await expect(script("check-packages", box.root)).rejects.toThrow(/file does not exist.*no README/s);
});

test("the package check refuses an ES module named .cjs, and not a script that quotes an import", SLOW, async () => {
  const box = sandbox({
    "pnpm-workspace.yaml": "packages: [packages/*]\n",
    "packages/a/package.json": { name: "@cuecard/a", version: "1.0.0", type: "module" },
    "packages/a/dist/module.cjs": "export const a = 1;",
    "packages/a/dist/quoting.cjs": 'console.log("Write import a from b.");',
  });
  const { message } = await script("check-packages", box.root).catch((error) => error);
  expect(message).toContain("dist/module.cjs");
  expect(message).not.toContain("dist/quoting.cjs");
});

test("a published package that imports another's private subpath asks for its exact version", () => {
  const ranges = publicPackages(WORKSPACE).flatMap(({ directory, manifest }) => {
    const sources = readdirSync(join(directory, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
    const text = sources.map((name) => readFileSync(join(directory, "src", name), "utf8")).join("\n");
    const imported = text.matchAll(/["'](@cuecard\/[\w-]+)\/(?:internal|install|plugin-process|schema)["']/g);
    // What is only a development dependency is bundled.
    const installed = Array.from(imported, ([, name]) => name).filter((name) => manifest.dependencies?.[name]);
    return installed.map((name) => `${manifest.name} on ${name}: ${manifest.dependencies[name]}`);
  });
  expect(ranges).toContain("@cuecard/engine on @cuecard/core: workspace:*");
  expect(ranges.filter((range) => !range.endsWith("workspace:*"))).toEqual([]);
});

test.each([
  ["plugins/a", 'import { x } from "@cuecard/engine";', "may import only"],
  ["plugins/a", 'export const x = () => import("@cuecard/plugin-b");', "may import only"],
  ["plugins/a", 'import type {\n  X,\n} from "@cuecard/core/internal";', "only what is public"],
  ["plugins/a", 'export * from "../../b/src/index.ts";', "another package"],
  ["plugins/a", 'import "yaml";', "not among"],
  ["packages/hosts", 'import { x } from "@cuecard/engine";', "may import only"],
  ["packages/core", 'export { x } from "./index.ts";', "circle of imports"],
  ["apps/a", 'import { x } from "@cuecard/engine/internal";', "through the runtime"],
  ["packages/core", 'import { x } from "node:fs";', "no I/O"],
])("the import check refuses, in %s, %s", async (folder, source, fault) => {
  const box = sandbox({ [`${folder}/package.json`]: {}, [`${folder}/src/index.ts`]: source }, { git: false });
  await expect(script("check-imports", box.root)).rejects.toThrow(fault);
});

test("the changesets give every public package the same next version", async () => {
  const box = sandbox({ ".changeset/trial.md": '---\n"@cuecard/plugin-todos": patch\n---\n\nMend a thing.\n' });
  const manifests = workspacePackages(WORKSPACE).map(({ folder }) => `${folder}/package.json`);
  for (const path of [".changeset", "package.json", "pnpm-workspace.yaml", ...manifests]) {
    cpSync(join(WORKSPACE, path), join(box.root, path), { recursive: true });
  }
  box.commit();
  await runIn(box.root, [process.execPath, join(WORKSPACE, "node_modules/@changesets/cli/bin.js"), "version"], box.env);
  const versions = [...new Set(publicPackages(box.root).map(({ manifest }) => manifest.version))];
  expect(versions).toHaveLength(1);
  expect(versions[0]).not.toBe(JSON.parse(readFileSync(join(WORKSPACE, "apps/cli/package.json"), "utf8")).version);
  expect(box.read("plugins/todos/CHANGELOG.md")).toContain("Mend a thing.");
});
