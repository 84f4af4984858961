import { cpSync, readFileSync } from "node:fs";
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
