import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runIn, WORKSPACE } from "./support/plugin-packages.ts";
import { RELEASE, TSC } from "./support/release.ts";
import { type Sandbox, sandbox } from "./support/sandbox.ts";

// Without `deduplicatePackages: false`, two packages of the same name and version are taken for one.
const TSCONFIG = {
  compilerOptions: { strict: true, module: "nodenext", target: "es2023", types: ["node"], deduplicatePackages: false },
};

/** The released libraries' names without their scope, such as `core` and `plugin-todos`. */
const listLibraries = () => readdirSync(join(RELEASE, "api")).map((report) => report.replace(".txt", ""));

/** A TypeScript project in which each scope, such as `@cuecard`, holds the libraries of a checkout. */
function createProgram(files: Record<string, string>, scopes: Record<string, string>): Sandbox {
  const box = sandbox({ ...files, "package.json": { type: "module" }, "tsconfig.json": TSCONFIG }, { git: false });
  for (const [scope, checkout] of Object.entries(scopes)) {
    mkdirSync(join(box.root, "node_modules", scope), { recursive: true });
    for (const name of listLibraries()) {
      const folder = name.startsWith("plugin-") ? name.replace("plugin-", "plugins/") : `packages/${name}`;
      symlinkSync(join(checkout, folder), join(box.root, "node_modules", scope, name));
    }
  }
  symlinkSync(join(WORKSPACE, "node_modules/@types"), join(box.root, "node_modules/@types"));
  return box;
}

/** Lines that compile only if each released value is still there, and each released type is the same both ways. */
function writeComparisons(library: string): string {
  const report = readFileSync(join(RELEASE, "api", `${library}.txt`), "utf8");
  const lines = [`import * as Old from "@old/${library}";`, `import * as New from "@new/${library}";`];
  const fits = (from: string, to: string) => lines.push(`(value: ${from}): ${to} => value;`);

  for (const [, name] of report.matchAll(/^export (?:const|function|class) (\w+)/gm)) {
    fits(`typeof New.${name}`, `typeof Old.${name}`);
  }
  if (report.includes("export default")) fits("typeof New.default", "typeof Old.default");
  // The report renames a type whose name is also a global's, as in `Event_2`.
  for (const [, name, parameters] of report.matchAll(/^(?:export )?(?:interface|type) ([A-Za-z]+)(?:_2)?(<)?/gm)) {
    const type = parameters ? `${name}<{ name: string; content: string }>` : name;
    fits(`New.${type}`, `Old.${type}`);
    fits(`Old.${type}`, `New.${type}`);
  }
  expect(lines.length, library).toBeGreaterThan(2);
  return lines.join("\n");
}

describe.skipIf(!RELEASE)("the libraries of the first release", () => {
  test("keep every export, and no type gains a required member or a new case", async () => {
    const files = Object.fromEntries(listLibraries().map((name) => [`${name}.ts`, writeComparisons(name)]));
    expect(Object.keys(files)).toHaveLength(14);
    const box = createProgram(files, { "@old": RELEASE, "@new": WORKSPACE });
    expect(await runIn(box.root, [...TSC, "--noEmit"], box.env)).toBe("");
  });

  test.each([
    ["that release", RELEASE],
    ["this one", WORKSPACE],
  ])("serve a program that builds its own contexts, host, actions and engine, in %s", async (_, checkout) => {
    const source = readFileSync(new URL("fixtures/released-program/program.ts", import.meta.url), "utf8");
    const box = createProgram({ "program.ts": source }, { "@cuecard": checkout });
    await runIn(box.root, TSC, box.env);
    expect(JSON.parse(await runIn(box.root, [process.execPath, "program.js"], box.env))).toEqual({
      todos: [true, true],
      planMode: "deny",
      projectMap: true,
      openspec: [true, true],
      protectedPaths: "ask",
      rules: true,
      specPointer: "deny",
      backgroundWork: "none",
      withLock: "own",
      transact: "own",
      engine: [["start"], ["start"]],
      ruleFolders: ["rules", 5],
      hosts: ["claude-code", "codex", "gemini", "opencode", "pi"],
      shell: "changes",
    });
  });
});
